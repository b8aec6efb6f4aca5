-- One row per report of a call that another span of its trace reported first.
-- Twins are settled here, before prompts are compared, or a twin's prompt would count as duplicated.
{{ config(materialized='ephemeral', check_per_trace=false) }}

with by_id as (
    {{ twins_by_id(ref('int_calls_3_filled'), scope=['trace_id']) }}
),

unpaired as (
    select *
    from {{ ref('int_calls_3_filled') }}
    anti join by_id using (span_key)
    where trace_id in (select trace_id from {{ ref('int_calls_3_filled') }} group by trace_id having min(emitter) != max(emitter))
),

candidates as (
    {{ twin_candidates('unpaired', scope=['trace_id'], with_text=true) }}
)

select trace_id, span_key, kept_span_key from by_id
union all
select trace_id, span_key, kept_span_key from ({{ pair_off('candidates') }})
