-- One row per contrast, metric and task, with the level's figure less the baseline's.
-- For a percentile, the figure is how far the task's runs lie above the two arms' pooled percentile, from -1 to 1.
{{ config(materialized='ephemeral') }}

with tasks as (
    select * from {{ ref('int_paired_tasks') }}
),

figures as (
    {%- for metric in seed_rows('comparison_metrics') | rejectattr('percentile') | map(attribute='metric') %}
    select
        contrast_id,
        task_id,
        '{{ metric }}' as metric,
        baseline_{{ metric }} as baseline_value,
        level_{{ metric }} as level_value,
        unmeasured_{{ metric }} as unmeasured
    from tasks
    union all
    {%- endfor %}
    select
        contrast_id,
        task_id,
        metric,
        list_avg([sign(latency - pooled_value) for latency in baseline_latencies]),
        list_avg([sign(latency - pooled_value) for latency in level_latencies]),
        0
    from tasks
    inner join (
        select contrast_id, metric, pooled_value from {{ ref('int_percentile_differences') }}
    ) using (contrast_id)
)

select *, round(level_value - baseline_value, 12) as difference
from figures
where difference is not null or unmeasured != 0
