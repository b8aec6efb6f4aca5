-- One row per call that another trace reported first, with what it can supply to that report.
{{ config(materialized='table') }}

with calls as not materialized (
    select *, hash(trace_id, span_id) as span_key from {{ ref('int_calls') }}
),

twins as (
    {{ twins('calls', within_trace=false) }}
)

select calls.* exclude (span_key), kept.trace_id as kept_trace_id, kept.span_id as kept_span_id
from twins
inner join calls on twins.span_key = calls.span_key
inner join calls as kept on twins.kept_span_key = kept.span_key
