-- One row per design whose failing runs go on long after nearly every success has finished.
{{ config(materialized='ephemeral') }}

with found as (
    select
        workload,
        experiment,
        design,
        call_limit,
        {{ finding_figures(
            'step_limits',
            {'figure': 'saved_share', 'cost_usd': 'saving_usd'},
            'call_limit, runs_stopped, successes_lost, successes',
            'design = $design and call_limit = $call_limit'
        ) }},
        format(
            '{} went past {}, and spent {} of the input after that; {}',
            {{ say_count('runs_stopped', 'run') }}, {{ say_count('call_limit', 'model call') }}, {{ say_percent('figure') }},
            case
                when successes_lost = 0 then 'no run that succeeded needed more'
                else format('{:,} of them succeeded', successes_lost)
            end
        ) as headline,
        format('of the input is spent by failing runs after {}', {{ say_count('call_limit', 'model call') }}) as rate_of,
        format(
            'Replayed on these runs, of which {:,} succeeded. Up to {} of future successes could need more calls (95% interval).',
            successes, {{ say_percent(wilson('lost_share', 'successes', 1)) }}
        ) as uncertainty
    from {{ ref('step_limits') }}
    {{ join_period('runaway_runs') }}
    -- To cut a long success short also saves input, so only what failures spend counts towards the threshold.
    where (saved_share_in_failures >= {{ var('finding_runaway_share') }} or period_start is not null)
        and lost_share <= {{ var('finding_lost_success_share') }}
        and successes_lost < failures_stopped
        and successes >= {{ var('finding_min_successes') }}
    -- The daily counts are for the lowest limit that is allowed.
    qualify row_number() over (partition by workload, experiment, design order by if(period_start is null, successes_lost, 0), call_limit) = 1
),

examples as (
    select workload, experiment, design, {{ finding_runs(['model_calls', 'input_tokens']) }} as example_trace_ids
    from {{ ref('windowed_runs') }}
    inner join found using (workload, experiment, design)
    {{ join_period('runaway_runs') }}
    where model_calls > call_limit and not succeeded and {{ is_in_period() }}
    group by workload, experiment, design
)

select
    found.* exclude (call_limit) replace (replace(query, '$call_limit', call_limit::varchar) as query),
    call_limit::varchar as subject,
    '' as id_key,
    example_trace_ids,
    format(
        'Stop a run, or hand it to a person, soon after {}. The examples show where such runs get stuck.',
        {{ say_count('call_limit', 'model call') }}
    ) as advice,
    'saving' as stake_is,
    'tokens' as chart
from found
left join examples using (workload, experiment, design)
