-- One row per evaluation that came apart from its span: a log record, or a tracing product's score.
{{ config(materialized='table') }}

select distinct
    trace_id as judged_trace_id,
    span_id as judged_span_id,
    {{ response_id_in('attributes') }} as response_id,
    case when coalesce(trace_id, span_id, response_id) is null then {{ conversation_id_in('attributes') }} end as judged_conversation_id,
    time_ns,
    {{ evaluation_fields('attributes') }}
from {{ source('raw', 'events') }} as events
where events.name = 'gen_ai.evaluation.result'
