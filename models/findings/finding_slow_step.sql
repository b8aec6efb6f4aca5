-- One row per design and tool that takes much of its runs' time, and one for retrying if that does.
{{ config(materialized='ephemeral') }}
{%- set step = "if(kind = 'retry', 'retry', subject)" %}

with steps as (
    select
        workload,
        experiment,
        design,
        {{ step }} as step,
        {{ finding_figures(
            'time_composition',
            {'figure': 'sum(share)'},
            'sum(seconds) as seconds',
            "design = $design and kind in ('tool', 'retry') and (kind = $subject or (kind = 'tool' and subject = $subject))"
        ) }},
        sum(seconds) as step_seconds,
        max(seconds_max) as longest
    from {{ ref('time_composition') }}
    -- Where a tool's time includes asking for permission, it cannot be told whether the tool or the person was slow.
    where kind in ('tool', 'retry') and not may_include_approval
    group by workload, experiment, design, step
    -- One run that hung must not make the finding, so the share must hold without the longest.
    having figure * (step_seconds - longest) >= {{ var('finding_slow_share') }} * (step_seconds - figure * longest)
        or {{ has_period('slow_step', 'step') }}
),

waits as (
    select trace_id, {{ step }} as step, sum(ns) / 1e9 as seconds
    from {{ ref('int_run_times') }}
    where kind in ('tool', 'retry') and {{ step }} in (select step from steps)
    group by all
),

examples as (
    select workload, experiment, design, step, count(*) as runs, median(seconds) as usual_seconds,
        avg(seconds) filter (period_start is not null) as period_seconds, {{ finding_runs(['seconds']) }} as example_trace_ids
    from {{ ref('windowed_runs') }}
    inner join waits using (trace_id)
    semi join steps using (workload, experiment, design, step)
    {{ join_period('slow_step', 'step') }}
    where {{ is_in_period() }}
    group by workload, experiment, design, step
)

select
    workload,
    experiment,
    design,
    step as subject,
    figure,
    query,
    example_trace_ids,
    format(
        '{} {} of the time, or {} s in each run that waits for it',
        if(step = 'retry', 'Retrying takes', 'The tool ' || {{ say_name('step') }} || ' takes'),
        {{ say_percent('figure') }},
        {{ say_number('step_seconds / runs') }}
    ) as headline,
    'of the time is spent ' || if(step = 'retry', 'retrying', 'waiting for the tool ' || {{ say_name('step') }}) as rate_of,
    8 as symptom_level,
    format(
        'Measured in {}, where the median is {} s. Of steps that run side by side, only the one that ends last counts.',
        {{ say_count('runs', 'run') }}, {{ say_number('usual_seconds') }}
    ) as uncertainty,
    if(
        step = 'retry',
        'That is failed attempts and the waits after them. See in error_families why they fail, and remove the cause or shorten the waits.',
        'Make it faster, cache its answers, or call it less often. If its p95 in tool_usage is far above its median, give it a timeout.'
    ) as advice,
    'time' as chart
from steps
inner join examples using (workload, experiment, design, step)
where runs >= {{ var('finding_min_count') }} and coalesce(period_seconds, step_seconds / runs) >= {{ var('finding_slow_seconds') }}
