-- One row per design that often fails in a way that nobody is told of.
{{ config(materialized='ephemeral') }}

select
    workload,
    experiment,
    design,
    silent_failures / runs as figure,
    {{ wilson('figure', 'runs', -1) }} as ci_low,
    {{ wilson('figure', 'runs', 1) }} as ci_high,
    silent_failures::double as risk_runs,
    {{ say_percent('figure') }} || if(
        unscored_share > 0, ' of runs are known to', ' of runs'
    ) || ' fail silently' || coalesce(', by the evaluation ' || {{ say_name('score_name') }}, '') as headline,
    format(
        '95% interval {} to {}, from {:,} runs. Silent means reported as completed, or of a class marked silent.',
        {{ say_percent('ci_low') }}, {{ say_percent('ci_high') }}, runs
    ) as uncertainty,
    'Add a check that turns the commonest of them into a visible failure.' as advice,
    'failures' as chart,
    {{ finding_query('design_summary', 'runs, silent_failures, completion_rate, success_rate, rework_hours') }} as query
from {{ ref('design_summary') }}
where runs >= {{ var('finding_min_sample') }}
    and silent_failures >= 5
    and silent_failures / runs >= {{ var('finding_silent_share') }}
