-- One row per run that did not succeed, with what the project's table of classes says of its failure.
{{ config(materialized='ephemeral') }}

with listed as (
    -- A project's table may leave out any column but the first.
    select * from {{ ref('failure_classes') }}
    union all by name
    select null as severity, null as is_silent, null as rework_minutes where false
),

classes as (
    select
        lower(trim(failure_class::varchar)) as name,
        max(severity::varchar) as severity,
        bool_or(is_silent::boolean) as is_silent,
        max(rework_minutes::decimal(18, 3)) as rework_minutes
    from listed
    group by name
)

select
    runs.trace_id,
    runs.started_at,
    runs.workload,
    runs.experiment,
    runs.design,
    runs.failure_class,
    runs.failure_type,
    runs.failure_cause,
    runs.failure_cause_kind,
    runs.failure_stage,
    runs.outcome,
    runs.has_root,
    runs.task_id,
    runs.score,
    runs.sampling_weight,
    classes.severity,
    -- Unless the table says otherwise, a failure is silent when the run said that it had completed.
    coalesce(classes.is_silent, runs.outcome = 'completed', false) as is_silent,
    classes.rework_minutes
from {{ ref('windowed_runs') }} as runs
left join classes on lower(trim(runs.failure_class)) = classes.name
where not runs.succeeded
