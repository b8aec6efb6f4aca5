-- One row per design and class of failure. Failures that have no class are the row whose class is NULL.
{{ config(materialized='table') }}

with classes as (
    select
        workload,
        experiment,
        design,
        failure_class,
        count(*) as runs,
        any_value(severity) as severity,
        count(*) filter (is_silent) as silent_runs,
        sum(rework_minutes) / 60 as rework_hours,
        {{ weighted_share('(partition by workload, experiment, design)') }} as share,
        {{ weighted_count() }} as estimated_runs
    from {{ ref('int_failures') }}
    group by workload, experiment, design, failure_class
)

select
    workload,
    experiment,
    design,
    failure_class,
    classes.runs,
    severity,
    silent_runs,
    classes.rework_hours,
    share,
    classes.estimated_runs / (designs.estimated_runs - designs.estimated_paused_runs) as ceiling_gain
from classes
inner join {{ ref('design_summary') }} as designs using (workload, experiment, design)
order by workload, experiment, design, runs desc, failure_class
