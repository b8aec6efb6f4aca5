-- One row per design whose runs call a tool again, with the same arguments, and get the same result, for nothing.
{{ config(materialized='ephemeral') }}

with found as (
    select
        workload,
        experiment,
        design,
        arg_max(tool, (coalesce(wasted_repeats, 0), tool)) as subject,
        {{ finding_figures(
            'tool_usage',
            {'figure': 'sum(estimated_wasted_repeats) / sum(estimated_calls)', 'cost_usd': 'sum(repeat_saving_usd)'},
            'sum(wasted_repeats) as repeats, sum(calls) as calls'
        ) }},
        sum(wasted_repeats) as repeats,
        max(wasted_repeats) as subject_repeats,
        sum(calls) as calls
    from {{ ref('tool_usage') }}
    group by workload, experiment, design
    having sum(wasted_repeats) >= {{ var('finding_min_count') }}
        and (figure >= {{ var('finding_repeat_share') }} or {{ has_period('repeated_tool_calls') }})
),

runs as (
    select trace_id, workload, experiment, design, list(tool) filter (period_start is not null) as tools, count(*) as repeats
    from {{ ref('int_tool_waste') }}
    inner join {{ ref('windowed_runs') }} using (trace_id)
    semi join found using (workload, experiment, design)
    {{ join_period('repeated_tool_calls') }}
    where is_wasted_repeat and {{ is_in_period() }}
    group by all
),

examples as (
    select
        workload,
        experiment,
        design,
        count(*) as runs,
        sum(repeats) as shown_repeats,
        list_mode(list_sort(flatten(list(tools)))) as period_tool,
        {{ finding_runs(['repeats']) }} as example_trace_ids
    from runs
    group by workload, experiment, design
),

redone as (
    -- A stage that asks what only another has asked is in no loop: it was not handed the answer.
    select workload, experiment, design, stage
    from {{ ref('int_tool_rows') }}
    inner join runs using (trace_id)
    left join (select trace_id, tool_number, is_wasted_repeat from {{ ref('int_tool_waste') }}) using (trace_id, tool_number)
    qualify is_wasted_repeat and row_number() over (
        partition by trace_id, stage, tool, arguments_digest, result_digest, error_digest order by tool_number
    ) = 1
),

handovers as (
    select workload, experiment, design, count(*) as redone_calls, mode(stage order by stage) as redoing_stage
    from redone
    group by workload, experiment, design
)

select
    found.* exclude (repeats, subject_repeats, calls) replace (coalesce(period_tool, subject) as subject),
    '' as id_key,
    example_trace_ids,
    format(
        '{:,} of {:,} tool calls repeat an earlier one exactly, {} of them to {}',
        repeats, calls, if(subject_repeats = repeats, 'all', format('{:,}', subject_repeats)), {{ say_name('subject') }}
    ) || {{ say_share_of_traffic('figure', 'repeats / calls') }} as headline,
    'of tool calls repeat an earlier one exactly, above all to ' || {{ say_name('period_tool') }} as rate_of,
    concat(
        'Counted', ' in ' || {{ say_count('runs', 'run') }},
        ': the same tool, arguments and result. A check of an answer that may have changed is not counted.',
        if(cost_usd is null, '', ' The saving is the model calls that asked for nothing else.')
    ) as uncertainty,
    coalesce(
        case when redone_calls > shown_repeats / 2 then format(
            'Hand tool results on between stages, above all to {}: {:,} of the repeats redo what another stage did.',
            {{ say_name('redoing_stage') }}, redone_calls
        ) end,
        format(
            'When {} is called again with the same arguments, tell the model that it has that answer, or end the loop.',
            {{ say_name('coalesce(period_tool, subject)') }}
        )
    ) as advice,
    'saving' as stake_is,
    'tool_waste' as chart
from found
left join examples using (workload, experiment, design)
left join handovers using (workload, experiment, design)
