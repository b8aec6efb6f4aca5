-- One row per call that is the worst miss of its design, stage and cause, if its prompt had changed. They seldom change.
{{ config(materialized='table') }}

with causes as (
    select max(worst) as worst
    from {{ ref('int_cache_misses_4_replay') }}
    where cause is not null
    group by workload, experiment, design, stage, cause
)

select worst.trace_id as trace_id, worst.call_number as call_number, worst.change as change
from causes
where worst.change is not null
order by trace_id, call_number
