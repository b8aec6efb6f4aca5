-- One row per design and value of an attribute, model or class whose runs take far longer than the others.
{{ config(materialized='ephemeral') }}

with found as (
    select * from {{ ref('segments') }} where metric = 'latency'
),

examples as (
    select workload, experiment, design, subject, {{ finding_runs(['wall_seconds']) }} as example_trace_ids
    from {{ ref('windowed_runs') }} as runs
    inner join found using (workload, experiment, design)
    {{ join_period('slow_segment', 'subject') }}
    where {{ segment_value('key') }} = value and outcome = 'completed' and {{ is_in_period() }}
    group by workload, experiment, design, subject
)

select
    workload,
    experiment,
    design,
    subject,
    {{ finding_figures(
        'segments',
        {'figure': 'figure'},
        'key, value, runs, others_figure, other_runs',
        "design = $design and metric = 'latency' and subject = $subject"
    ) }},
    example_trace_ids,
    format(
        'Runs with {} typically take {} s, against {} s for the others',
        {{ say_name('subject') }}, {{ say_number('figure') }}, {{ say_number('others_figure') }}
    ) as headline,
    format(
        'of the runs with {} take over {} s, where the others typically take {} s',
        {{ say_name('subject') }}, {{ say_number('sqrt(figure * others_figure)') }}, {{ say_number('others_figure') }}
    ) as rate_of,
    8 as symptom_level,
    format(
        'From {:,} completed runs against {:,}, less any time that may be a wait for a person. It is beyond chance, allowing for the {:,} comparisons that were tried. Something else about these runs may be the cause.',
        runs, other_runs, tests
    ) as uncertainty,
    'Query time_composition with --where, for these runs and for the others, to see where the extra time goes.' as advice,
    'segments' as chart
from found
left join examples using (workload, experiment, design, subject)
