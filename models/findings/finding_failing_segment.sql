-- One row per design and value of an attribute, model or class whose runs fail far more than the others.
{{ config(materialized='ephemeral') }}

with found as (
    select * from {{ ref('segments') }} where metric = 'failure_rate'
),

examples as (
    select workload, experiment, design, subject, {{ finding_runs(['epoch(started_at)']) }} as example_trace_ids
    from {{ ref('windowed_runs') }} as runs
    inner join found using (workload, experiment, design)
    {{ join_period('failing_segment', 'subject') }}
    where {{ segment_value('key') }} = value and not succeeded and {{ is_in_period() }}
    group by workload, experiment, design, subject
)

select
    workload,
    experiment,
    design,
    subject,
    {{ finding_figures(
        'segments',
        {'figure': 'figure', 'risk_runs': 'excess_failed_runs'},
        'key, value, runs, others_figure, other_runs',
        "design = $design and metric = 'failure_rate' and subject = $subject"
    ) }},
    example_trace_ids,
    format(
        '{} of the runs with {} fail, against {} of the others',
        {{ say_percent('figure') }}, {{ say_name('subject') }}, {{ say_percent('others_figure') }}
    ) as headline,
    format('of the runs with {} fail, against {} of the others in all', {{ say_name('subject') }}, {{ say_percent('others_figure') }}) as rate_of,
    8 as symptom_level,
    format(
        'From {:,} runs against {:,}. It is beyond chance, allowing for the {:,} comparisons that were tried. Something else about these runs may be the cause.',
        runs, other_runs, tests
    ) as uncertainty,
    'Read the examples for what these runs are given that the others are not. Query failure_causes with --where to see what they end on.' as advice,
    'segments' as chart
from found
left join examples using (workload, experiment, design, subject)
