-- One row per pair of designs, in both orders: on how many tasks their results differ, and who was right.
{{ config(materialized='table') }}

with tasks as (
    select *, baseline_result != design_result as is_disputed from {{ ref('int_task_results') }}
)

select
    workload,
    experiment,
    baseline,
    design,
    count(*) as tasks,
    count(*) filter (is_disputed) as disagreements,
    count(*) filter (is_disputed and is_design_right and not is_baseline_right) as design_right,
    count(*) filter (is_disputed and is_baseline_right and not is_design_right) as baseline_right,
    count(*) filter (is_disputed and not is_design_right and not is_baseline_right) as both_wrong,
    count(*) filter (is_disputed and is_design_right and is_baseline_right) as both_right,
    count(*) filter (is_disputed and (is_design_right is null or is_baseline_right is null)) as unscored
from tasks
group by workload, experiment, baseline, design
order by workload, experiment, baseline, design
