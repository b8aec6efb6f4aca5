-- One row per pair of designs, in both orders, that is compared: on how many tasks their results differ, and who was right.
{{ config(materialized='table') }}

with pairs as (
    select distinct workload, experiment, baseline, design from {{ ref('design_comparisons') }}
),

baselines as materialized (
    -- Pairs are joined first, or each task would pair every design with every other.
    select pairs.*, task_id, result as baseline_result, is_right as is_baseline_right
    from pairs
    inner join {{ ref('int_issued_results') }} as results using (workload, experiment)
    where results.design = pairs.baseline
),

tasks as (
    select baselines.*, is_right as is_design_right, result != baseline_result as is_disputed
    from baselines
    inner join {{ ref('int_issued_results') }} using (workload, experiment, design, task_id)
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
