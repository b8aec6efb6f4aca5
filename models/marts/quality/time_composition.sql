-- One row per design and thing that its runs waited on. Each second of a run counts once.
{{ config(materialized='table') }}

with runs as (
    select trace_id, workload, experiment, design, queue_seconds, sampling_weight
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
    workload,
    experiment,
    design,
    kind,
    subject,
    {{ total('seconds') }}::double as seconds,
    ({{ weighted_total('seconds') }} / sum({{ weighted_total('seconds') }}) over (partition by workload, experiment, design))::double as share,
    count(*) as runs,
    max(waits.seconds) as seconds_max,
    bool_or(may_include_approval) as may_include_approval
from waits
inner join runs using (trace_id)
group by workload, experiment, design, kind, subject
order by workload, experiment, design, share desc, kind, subject
