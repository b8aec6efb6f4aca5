-- One row per contrast and task that both of its arms ran. Trials are averaged first, and then cells.
{{ config(materialized='table') }}
{%- set metrics = seed_rows('comparison_metrics') | rejectattr('percentile') | map(attribute='metric') | list %}

with cells as (
    select
        workload,
        experiment,
        kind,
        subject,
        arm,
        task_id,
        cell,
        {%- for metric in metrics %}
        {{ mean(metric) }} as {{ metric }},
        {%- endfor %}
        list(wall_seconds) filter (wall_seconds is not null and kind != 'class') as latencies
    from {{ ref('int_arms') }}
    group by workload, experiment, kind, subject, arm, task_id, cell
)

select
    contrasts.contrast_id,
    task_id,
    {%- for side in ['baseline', 'level'] %}
    {%- for metric in metrics %}
    {{ mean(side ~ '.' ~ metric) }} filter (
        baseline.{{ metric }} + level.{{ metric }} is not null
    ) as {{ side }}_{{ metric }},
    {%- endfor %}
    list_sort(flatten(
        list({{ side }}.latencies) filter (baseline.latencies is not null and level.latencies is not null)
    )) as {{ side }}_latencies{{ ',' if not loop.last }}
    {%- endfor %}
from cells as baseline
inner join cells as level using (workload, experiment, kind, subject, task_id, cell)
inner join {{ ref('int_contrasts') }} as contrasts using (workload, experiment, kind, subject)
where contrasts.baseline = baseline.arm and contrasts.level = level.arm
group by contrasts.contrast_id, task_id
order by contrasts.contrast_id, task_id
