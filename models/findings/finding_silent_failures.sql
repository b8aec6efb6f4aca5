-- One row per design of production that often fails in a way that nobody is told of. In an evaluation, a low score is
-- the very thing that is being read.
{{ config(materialized='ephemeral') }}

with found as (
    select
        workload,
        experiment,
        design,
        {{ finding_figures(
            'design_summary',
            {'figure': 'silent_failure_rate', 'risk_runs': 'silent_failures'},
            'runs, completion_rate, success_rate, rework_hours'
        ) }},
        {{ wilson('figure', 'effective_runs', -1) }} as ci_low,
        {{ wilson('figure', 'effective_runs', 1) }} as ci_high,
        concat(
            if(unscored_share > 0, 'of runs are known to', 'of runs'), ' fail silently', ', by the evaluation ' || {{ say_name('score_name') }}
        ) as rate_of,
        {{ say_percent('figure') }} || ' ' || rate_of as headline,
        format(
            '95% interval {} to {}, from {:,} runs. Silent means reported as completed, or of a class marked silent.',
            {{ say_percent('ci_low') }}, {{ say_percent('ci_high') }}, runs
        ) || {{ say_effective_sample('effective_runs', 'runs') }} as uncertainty
    from {{ ref('design_summary') }}
    where experiment = 'production'
        and runs >= {{ var('finding_min_sample') }}
        and silent_failures >= {{ var('finding_min_count') }}
        and (figure >= {{ var('finding_silent_share') }} or {{ has_period('silent_failures') }})
),

failures as (
    select
        workload,
        experiment,
        design,
        mode(failure_class order by failure_class) as subject,
        -- Runs with a task id and a score, but no experiment's name, are an evaluation all the same.
        bool_and(task_id is not null and failure_class is null) as is_evaluation,
        {{ finding_runs(['rework_minutes', '1 - score']) }} as example_trace_ids
    from {{ ref('int_failures') }}
    semi join found using (workload, experiment, design)
    {{ join_period('silent_failures') }}
    where is_silent and {{ is_in_period() }}
    group by workload, experiment, design
)

select
    found.*,
    subject,
    '' as id_key,
    example_trace_ids,
    coalesce(
        'Add a check that turns ' || {{ say_name('subject') }} || ', the commonest class, into a visible failure.',
        'Read the examples and label them with a failure_class, to learn which check would catch most of them.'
    ) as advice,
    'failures' as chart
from found
left join failures using (workload, experiment, design)
where is_evaluation is not true
