-- One row per report of a call that another span of its trace reported first.
-- Twins are settled here, before prompts are compared, or a twin's prompt would count as duplicated.
{{ config(materialized='ephemeral', check_per_trace=false) }}

with candidates as (
    {{ twin_candidates(ref('int_calls_3_filled'), 'earlier.trace_id = later.trace_id', scope=['trace_id']) }}
)

select trace_id, span_key, kept_span_key from ({{ twins_by_id(ref('int_calls_3_filled'), scope=['trace_id']) }})
union all
select trace_id, span_key, kept_span_key from ({{ pair_off('candidates') }})
