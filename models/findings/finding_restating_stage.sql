-- One row per design and stage that pays a model to repeat the stage before it.
{{ config(materialized='ephemeral') }}

with found as (
    select
        workload,
        experiment,
        design,
        stage as subject,
        {{ finding_figures(
            'stage_summary',
            {'figure': 'restated', 'cost_usd': 'cost_usd'},
            'survival, cost_share, runs_with_output',
            'design = $design and stage = $subject'
        ) }},
        format('of the output of {} repeats the stage before', {{ say_name('stage') }}) as rate_of,
        concat({{ say_percent('restated') }}, ' ', rate_of, '; it takes ' || {{ say_percent('cost_share') }} || ' of the cost') as headline,
        format(
            'By characters; the stage gave output in {:,} runs. The little that it changes may still matter.', runs_with_output
        ) as uncertainty,
        format('Compare the design with and without {} on the same tasks.', {{ say_name('stage') }}) as advice,
        'stage_cost' as chart
    from {{ ref('stage_summary') }}
    where calls > 0 and runs_with_output >= {{ var('finding_min_sample') }}
        and (restated >= {{ var('finding_restated_share') }} or {{ has_period('restating_stage', 'stage') }})
),

examples as (
    select workload, experiment, design, subject, {{ finding_runs(['restated_chars']) }} as example_trace_ids
    from {{ ref('int_stage_outputs') }} as outputs
    inner join {{ ref('windowed_runs') }} using (trace_id)
    inner join found using (workload, experiment, design)
    {{ join_period('restating_stage', 'found.subject') }}
    where outputs.stage = found.subject and restated_chars / preceded_chars >= {{ var('finding_restated_share') }} and {{ is_in_period() }}
    group by workload, experiment, design, subject
)

select found.*, example_trace_ids
from found
left join examples using (workload, experiment, design, subject)
