-- One row per day on which runs started, design and thing that they waited on. A night adds only its own rows.
{{ config(materialized='table', scope='day') }}

with runs as (
    select trace_id, started_at, workload, experiment, design, queue_seconds, sampling_weight
    from {{ ref('windowed_runs') }}
    -- A log that has no durations cannot be divided.
    where model_seconds is not null
),

waits as (
    select trace_id, kind, subject, ns / 1e9 as seconds, may_include_approval from {{ ref('int_run_times') }}
    union all
    select trace_id, 'queue', null, queue_seconds, false from runs where queue_seconds > 0
)

select
    {{ day_of_run() }} as day,
    workload,
    experiment,
    design,
    kind,
    subject,
    {{ total('seconds') }} as seconds,
    {{ weighted_total('seconds') }} as estimated_seconds,
    count(*) as runs,
    max(waits.seconds) as seconds_max,
    bool_or(may_include_approval) as may_include_approval
from waits
inner join runs using (trace_id)
group by all
order by day
