-- One row per run and way that it can be compared: by design, by design within its class, and by each factor.
-- Two arms are compared only in cells, that is, settings of the other factors, at which both were run.
{{ config(materialized='ephemeral') }}

with runs as (
    select * from {{ ref('int_task_runs') }}
),

levels as (
    select *, unnest(map_entries(factors)) as factor from runs
)

select *, 'design' as kind, '' as subject, design as arm, '' as cell from runs
union all
select *, 'class', held_out_class, design, '' from runs where held_out_class is not null
union all
select
    * exclude (factor),
    'factor',
    factor.key,
    factor.value,
    to_json([other for other in map_entries(factors) if other.key != factor.key])::varchar
from levels
