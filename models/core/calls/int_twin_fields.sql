-- One row per call that other traces reported too, with what those reports can supply to it.
{{ config(materialized='table') }}

select kept_trace_id as trace_id, kept_call_number as call_number, {{ first_reported('(start_ns, trace_id, span_id)') }}
from {{ ref('int_twins') }}
group by kept_trace_id, kept_call_number
