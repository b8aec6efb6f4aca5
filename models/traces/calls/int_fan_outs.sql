-- One row per trace that dispatched workers: the most that it sent out together, and the slowest of those.
{{ config(materialized='ephemeral') }}

with declared as (
    select trace_id, count(*) as width, max(end_ns - start_ns) as slowest_ns
    from {{ ref('stg_spans') }}
    where span_type = 'worker'
    group by trace_id, parent_span_key
),

visits as (
    select
        trace_id,
        outer_stage,
        span_id,
        start_ns,
        end_ns,
        coalesce(
            start_ns >= {{ latest_end_before('start_ns', 'end_ns', ['trace_id', 'outer_stage'], 'span_id') }}, true
        ) as is_first
    from {{ ref('int_stage_visits') }}
    where outer_stage is not null
),

islands as (
    select
        *,
        count(*) filter (is_first) over (
            partition by trace_id, outer_stage order by start_ns, end_ns, span_id
        ) as island
    from visits
    where trace_id in (select trace_id from visits where not is_first)
),

inferred as (
    -- Where no span says that it is a worker, stages that run side by side are.
    select trace_id, count(*) as width, max(end_ns - start_ns) as slowest_ns
    from islands
    anti join declared using (trace_id)
    group by trace_id, outer_stage, island
    having count(*) > 1
)

select trace_id, max(width) as fan_out, arg_max(slowest_ns, (width, slowest_ns)) as slowest_worker_ns
from (from declared union all from inferred)
group by trace_id
