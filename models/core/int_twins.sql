-- One row per call that another trace reported first, with what it can supply to that report.
{{ config(materialized='table') }}

with calls as not materialized (
    select *, hash(trace_id, span_id) as span_key from {{ ref('int_calls') }}
),

by_id as (
    {{ twins_by_id('calls') }}
),

unpaired as (
    -- Only a call that is alone in its trace is sought in another, and only if there are two instrumentations.
    -- In most stores that leaves nothing to sort.
    select *
    from calls
    anti join by_id using (span_key)
    where not has_twin and (select bool_or(is_alone) and min(emitter) != max(emitter) from calls)
),

candidates as (
    {{ twin_candidates('unpaired', together='(earlier.is_alone or later.is_alone)') }}
),

twins as (
    select span_key, kept_span_key from by_id
    union all
    select span_key, kept_span_key from ({{ pair_off('candidates') }})
)

select
    calls.trace_id,
    calls.span_id,
    calls.start_ns,
    calls.is_alone,
    calls.input_tokens,
    {%- for field in call_fields().split() %}
    calls.{{ field }},
    {%- endfor %}
    kept.trace_id as kept_trace_id,
    kept.span_id as kept_span_id
from twins
inner join calls on twins.span_key = calls.span_key
inner join calls as kept on twins.kept_span_key = kept.span_key
