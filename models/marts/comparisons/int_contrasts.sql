-- One row per pair of arms, in one order only.
{{ config(materialized='table') }}

with arms as (
    select workload, experiment, kind, subject, arm, list(distinct cell) as cells
    from {{ ref('int_arms') }}
    group by all
)

select
    row_number() over (order by workload, experiment, kind, subject, baseline.arm, level.arm) as contrast_id,
    workload,
    experiment,
    kind,
    subject,
    baseline.arm as baseline,
    level.arm as level,
    not list_has_any(baseline.cells, level.cells) as is_confounded
from arms as baseline
inner join arms as level using (workload, experiment, kind, subject)
where baseline.arm < level.arm
order by contrast_id
