-- One row per answered call and text that it was sent, with how much of that text the run had sent before.
{{ config(materialized='ephemeral') }}

with sends as (
    select trace_id, list({key: text_key, call: call_number, stage: stage_number}) as sends
    from (
        select *, dense_rank() over (partition by trace_id order by stage)::integer as stage_number
        from (
            select distinct trace_id, text_key, call_number, stage
            from {{ ref('int_call_blocks') }}
            where direction = 'input' and not is_error and chars > 0
        )
    )
    group by trace_id
),

texts as (
    select trace_id, list({key: text_key, text: text}) as texts from {{ ref('stg_texts') }} group by trace_id
),

measured as (
    select trace_id, unnest(sends) as send, unnest(repeated_chars(texts, sends, {{ var('shingle_chars') }})) as repeated
    from sends
    inner join texts using (trace_id)
)

select
    trace_id,
    send.call as call_number,
    send.key as text_key,
    repeated.earlier::integer as duplicated_chars,
    repeated.elsewhere::integer as cross_stage_chars
from measured
