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
),

baselines as materialized (
    -- Contrasts are joined first, or each task would pair every design with every other.
    select cells.*, contrast_id, level as other_arm
    from cells
    inner join {{ ref('int_contrasts') }} using (workload, experiment, kind, subject)
    where arm = baseline
)

select
    contrast_id,
    task_id,
    {%- for metric in metrics %}
    -- 1 if only the baseline has the figure, and -1 if only the level has.
    sign(count(baseline.{{ metric }})) - sign(count(level.{{ metric }})) as unmeasured_{{ metric }},
    {%- endfor %}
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
from baselines as baseline
inner join cells as level using (workload, experiment, kind, subject, task_id, cell)
where baseline.other_arm = level.arm
group by contrast_id, task_id
order by contrast_id, task_id
