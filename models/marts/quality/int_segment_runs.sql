-- One row per run that is searched for segments and metric that it has an amount of: 1 for a failure, or the log of its time.
-- Time counts only in runs that completed, since a crash is quick and a timeout slow. It leaves out waits for a person.
{{ config(materialized='ephemeral') }}

with latest as (
    select trace_id, workload, experiment, design, succeeded, outcome, wall_seconds, sampling_weight,
        -- The trials of a task, and the turns of a conversation, tend to go the same way.
        hash(coalesce(task_id, conversation_id, trace_id)) as unit
    from {{ ref('windowed_runs') }}
    where has_root and succeeded is not null
    qualify row_number() over (partition by workload, experiment, design order by started_at desc, trace_id) <= {{ var('segment_max_runs') }}
        and count(*) over (partition by workload, experiment, design) >= {{ var('finding_min_sample') }}
),

waits as (
    select trace_id, sum(ns) filter (kind = 'person' or may_include_approval) / 1e9 as seconds
    from {{ ref('int_run_times') }}
    semi join latest using (trace_id)
    group by trace_id
)

select * exclude (succeeded, outcome, wall_seconds), 'failure_rate' as metric, (not succeeded)::integer::double as amount from latest
union all
select latest.* exclude (succeeded, outcome, wall_seconds), 'latency', ln(greatest(wall_seconds - coalesce(seconds, 0), 0.001))
from latest
inner join waits using (trace_id)
where outcome = 'completed' and wall_seconds is not null
