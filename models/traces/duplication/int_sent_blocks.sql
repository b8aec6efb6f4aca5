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
    select span_key as input_span_key, if(kind = 'text', coalesce(role, kind), kind) as kind, text
    from {{ ref('stg_message_blocks') }}
    -- A tool may be called with no arguments, and reasoning may be hidden; neither means that text was lost.
    where direction = 'input' and (text is not null or kind not in ('tool_call', 'reasoning'))
    union all
    select span_key, 'tool_definition', definition from {{ ref('stg_tool_definitions') }} where definition is not null
),

judged as (
    select
        trace_id,
        span_key,
        call_number,
        stage,
        stage_number,
        kind,
        text is not null and kind != 'media' and not {{ is_withheld('text') }} as is_readable,
        if(is_readable, text, '') as sent
    from calls
    inner join blocks using (input_span_key)
),

sequences as (
    -- The lists of one aggregation hold its rows in the same order.
    select
        trace_id,
        list({text: sent, call: call_number, stage: stage_number}) as blocks,
        list({
            span_key: span_key, call_number: call_number, stage: stage, kind: kind,
            is_readable: is_readable, chars: length(sent), digest: hash(sent)
        }) as abouts
    from judged
    group by trace_id
),

measured as (
    select
        trace_id,
        unnest(abouts) as about,
        generate_subscripts(abouts, 1) as place,
        unnest(repeated_chars(blocks, {{ var('shingle_chars') }})) as repeated
    from sequences
)

select
    trace_id,
    about.span_key,
    place,
    about.call_number,
    about.stage,
    about.kind,
    about.is_readable,
    about.chars,
    about.digest,
    repeated.earlier as duplicated_chars,
    repeated.elsewhere as cross_stage_chars
from measured
