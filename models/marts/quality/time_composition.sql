-- One row per design and thing that its runs waited on. Each second of a run counts once.
{{ config(materialized='table') }}

select
    workload,
    experiment,
    design,
    kind,
    subject,
    sum(seconds)::double as seconds,
    (sum(estimated_seconds) / sum(sum(estimated_seconds)) over (partition by workload, experiment, design))::double as share,
    sum(runs)::bigint as runs,
    max(seconds_max) as seconds_max,
    bool_or(may_include_approval) as may_include_approval
from {{ ref('int_time_parts') }}
group by workload, experiment, design, kind, subject
order by workload, experiment, design, share desc, kind, subject
