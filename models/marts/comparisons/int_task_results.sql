-- One row per task and pair of designs, in both orders, that each issued a result for it.
{{ config(materialized='ephemeral') }}

select
    workload,
    experiment,
    baseline.design as baseline,
    other.design,
    task_id,
    baseline.result as baseline_result,
    other.result as design_result,
    baseline.is_right as is_baseline_right,
    other.is_right as is_design_right,
    baseline.trace_id as baseline_trace_id,
    other.trace_id as design_trace_id
from {{ ref('int_issued_results') }} as baseline
inner join {{ ref('int_issued_results') }} as other using (workload, experiment, task_id)
where baseline.design != other.design
