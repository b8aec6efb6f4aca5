-- One row per design and cause of cache misses whose remedy would save much of its spend or, where no remedy can be
-- replayed, that cost much of it.
{{ config(materialized='ephemeral') }}

with found as (
    select
        workload,
        experiment,
        design,
        cause as subject,
        {{ finding_figures(
            'cache_misses',
            {'figure': 'sum(missed_tokens)', 'cost_usd': 'sum(coalesce(saving_usd, cost_usd))'},
            'sum(calls) as calls',
            'design = $design and cause = $subject\n    and ' ~ can_be_helped()
        ) }},
        if(count(saving_usd) = count(*), 'saving', 'cost') as stake_is,
        count(*) as stages,
        sum(calls) as calls,
        sum(expired_calls) as expired_calls,
        sum(rewriting_calls) as rewriting_calls,
        sum(turn_start_calls) as turn_start_calls,
        arg_max(
            {
                stage: stage, idle_seconds: idle_seconds_p50, position: changed_position, kind: changed_kind, tool: changed_tool,
                same_chars: changed_offset, remedy: remedy, terms: terms, must_ask: must_ask, runs: example_trace_ids
            },
            (coalesce(saving_usd, cost_usd, 0), stage)
        ) as worst
    from {{ ref('cache_misses') }}
    inner join {{ ref('int_design_spend') }} using (workload, experiment, design)
    where {{ can_be_helped() }}
    group by workload, experiment, design, cause
    having sum(coalesce(saving_usd, cost_usd)) > 0 and (
        sum(coalesce(estimated_saving_usd, estimated_cost_usd)) >= {{ var('finding_cache_share') }} * any_value(estimated_spend_usd)
        or {{ has_period('cache_misses', 'cause') }}
    )
),

mistakes as (
    -- An automatic cache that is not read is one mistake, whether it was a history or an opening that went unread.
    select *, subject in ('not_cached', 'unknown', 'opening_not_shared') and worst.must_ask is not true as is_unread
    from found
    qualify row_number() over (partition by workload, experiment, design, if(is_unread, '', subject) order by cost_usd desc, subject) = 1
),

period_examples as (
    select workload, experiment, design, cause as subject, {{ finding_runs(['missed_tokens']) }} as period_runs
    from (
        select workload, experiment, design, cause, missing_trace_id as trace_id, sum(missed_tokens) as missed_tokens
        from {{ ref('int_cache_misses_4_replay') }}
        {{ join_period('cache_misses', 'cause') }}
        where day between period_start and period_end
        group by all
    )
    group by all
)

select
    mistakes.* exclude (stages, calls, expired_calls, rewriting_calls, turn_start_calls, worst, is_unread),
    coalesce(period_runs, worst.runs) as example_trace_ids,
    concat(
        case subject
            when 'caching_off' then 'because caching is never asked for'
            when 'model_changed' then 'because the model changes'
            when 'host_changed' then 'because another host serves the model'
            when 'tools_changed' then 'because the tools change'
            when 'system_changed' then 'because the system prompt changes'
            when 'history_changed' then 'because earlier messages are rewritten'
            when 'settings_changed' then 'because thinking or the choice of tool changes'
            when 'expired' then 'because it has expired'
            when 'history_not_cached' then 'because the history is not marked for it'
            when 'opening_not_shared' then 'though another call had just sent the same tools and system prompt'
            when 'not_cached' then 'though the prompt begins as the last one did'
            else 'for a reason that the traces do not show'
        end,
        if(stages = 1, ', in ', ', most of all in ') || {{ say_name('worst.stage') }}
    ) as reason,
    concat({{ say_count('calls', 'call') }}, if(calls = 1, ' misses', ' miss'), ' the prompt cache ', reason) as headline,
    'of spend is lost on calls that miss the prompt cache ' || reason as rate_of,
    concat(
        format('Counted: {:,} tokens could have been read from the cache.', figure::bigint),
        if(stake_is = 'saving', ' The saving is net of the writes that the advice adds.', ' The stake is what they cost, and not all of it may be saved.'),
        format(' In the worst call, block {} ({}) is the first to differ', worst.position, concat_ws(' ', worst.kind, {{ say_name('worst.tool') }}))
            || coalesce(format(', after {:,} characters.', worst.same_chars), '.')
    ) as uncertainty,
    {{ say_cache_advice() }} as advice,
    'cache_misses' as chart
from mistakes
left join period_examples using (workload, experiment, design, subject)
