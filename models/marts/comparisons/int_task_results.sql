-- One row per task and pair of designs, in both orders, that each issued a result for it.
{{ config(materialized='ephemeral') }}

with issued as (
    select
        workload,
        experiment,
        design,
        task_id,
        result,
        count(*) as runs,
        {{ mean('score') }} as score,
        min(trace_id) as trace_id
    from {{ ref('int_task_runs') }}
    where result is not null
    group by workload, experiment, design, task_id, result
),

commonest as (
    from issued qualify row_number() over (
        partition by workload, experiment, design, task_id order by runs desc, result
    ) = 1
)

select
    workload,
    experiment,
    baseline.design as baseline,
    other.design,
    task_id,
    baseline.result as baseline_result,
    other.result as design_result,
    baseline.score >= {{ var('success_score') }} as is_baseline_right,
    other.score >= {{ var('success_score') }} as is_design_right,
    baseline.trace_id as baseline_trace_id,
    other.trace_id as design_trace_id
from commonest as baseline
inner join commonest as other using (workload, experiment, task_id)
where baseline.design != other.design
