-- One row per design, cause of failure and type of error. Runs whose traces show no cause are grouped by how they ended.
{{ config(materialized='table') }}

with failures as (
    select
        workload,
        experiment,
        design,
        failure_cause as cause,
        failure_cause_kind as cause_kind,
        failure_class,
        if(failure_class is null, failure_type, null) as failure_type,
        if(coalesce(failure_class, failure_type) is null, outcome, null) as outcome,
        is_silent,
        has_root,
        sampling_weight
    from {{ ref('int_failures') }}
)

select
    workload,
    experiment,
    design,
    failure_class,
    failure_type,
    outcome,
    count(*) as runs,
    count(*) filter (is_silent) as silent_runs,
    count(*) filter (not has_root) as rootless_runs,
    {{ weighted_share('(partition by workload, experiment, design)') }} as share,
    cause,
    cause_kind
from failures
group by workload, experiment, design, failure_class, failure_type, outcome, cause, cause_kind
order by workload, experiment, design, runs desc, failure_class, failure_type, outcome, cause, cause_kind
