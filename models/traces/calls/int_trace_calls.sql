-- One row per call that is the run's own, as its trace sees it.
{{ config(materialized='ephemeral') }}

select
    trace_id,
    span_id,
    span_key,
    call_number,
    stage,
    agent_span_key,
    start_ns,
    end_ns,
    is_error,
    is_retry,
    is_embedding,
    model,
    request_model,
    finish_reason,
    error_kind,
    input_tokens,
    output_tokens,
    reasoning_tokens,
    input_span_key,
    reply_span_key
from {{ ref('int_calls_5_merged') }}
where not is_judge
