-- One row per design, source and family of errors whose messages differ only in ids, numbers, dates, paths and quoted text.
{{ config(materialized='table', tags=['holds_text']) }}

select
    workload,
    experiment,
    design,
    source,
    pattern,
    sum(errors)::bigint as errors,
    count(*) as runs,
    count(*) filter (not succeeded) as failed_runs,
    {{ as_timestamp('min(first_ns)') }} as first_seen,
    {{ as_timestamp('max(last_ns)') }} as last_seen,
    source_kind,
    {{ worst_runs(['(not succeeded)::integer', 'last_ns']) }} as example_trace_ids
from {{ ref('int_errors') }}
inner join (select trace_id, workload, experiment, design, succeeded from {{ ref('windowed_runs') }}) using (trace_id)
group by workload, experiment, design, source_kind, source, pattern
order by workload, experiment, design, errors desc, source_kind, source, pattern
