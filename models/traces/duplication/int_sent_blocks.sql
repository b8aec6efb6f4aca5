-- One row per block that an answered call was sent, with how much of it the run had sent before.
{{ config(materialized='ephemeral') }}

with calls as (
    select
        trace_id,
        span_key,
        input_span_key,
        call_number,
        stage,
        dense_rank() over (partition by trace_id order by stage)::integer as stage_number
    from {{ ref('int_trace_calls') }}
    where not is_error and input_span_key is not null
),

blocks as (
    select
        calls.trace_id,
        calls.span_key,
        calls.call_number,
        calls.stage,
        calls.stage_number,
        blocks.position,
        blocks.kind,
        blocks.text_key,
        coalesce(not texts.is_withheld, false) as is_readable,
        if(is_readable, texts.chars, 0) as chars
    from calls
    inner join {{ ref('stg_message_blocks') }} as blocks on calls.input_span_key = blocks.span_key
    left join {{ ref('stg_texts') }} as texts on blocks.trace_id = texts.trace_id and blocks.text_key = texts.text_key
    -- A tool may be called with no arguments, and reasoning may be hidden; neither means that text was lost.
    where blocks.direction = 'input' and (blocks.text_key is not null or blocks.kind not in ('tool_call', 'reasoning'))
),

sends as (
    select trace_id, list({key: text_key, call: call_number, stage: stage_number}) as sends
    from (select distinct trace_id, text_key, call_number, stage_number from blocks where chars > 0)
    group by trace_id
),

texts as (
    select trace_id, list({key: text_key, text: text}) as texts
    from {{ ref('stg_texts') }}
    semi join (from blocks where chars > 0) using (trace_id, text_key)
    group by trace_id
),

measured as (
    select trace_id, unnest(sends) as send, unnest(repeated_chars(texts, sends, {{ var('shingle_chars') }})) as repeated
    from sends
    inner join texts using (trace_id)
)

select
    blocks.trace_id,
    span_key,
    position,
    call_number,
    stage,
    kind,
    text_key,
    is_readable,
    chars,
    if(chars = 0, 0, repeated.earlier) as duplicated_chars,
    if(chars = 0, 0, repeated.elsewhere) as cross_stage_chars
from blocks
left join measured on blocks.trace_id = measured.trace_id and blocks.text_key = send.key and blocks.call_number = send.call
