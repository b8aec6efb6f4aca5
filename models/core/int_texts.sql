-- One row per distinct text of a trace: in its messages, its tools' arguments and results, and its errors.
-- No other model stores such text.
{{ config(materialized='per_trace', tags=['holds_text']) }}

with others as (
    select trace_id, unnest([arguments, result, error]) as text from {{ ref('int_tool_calls') }}
    union all
    select trace_id, error_message from {{ ref('stg_spans') }} where is_error
),

texts as (
    select trace_id, digest, text from {{ ref('stg_texts') }}
    union all
    select trace_id, hash(text) as digest, any_value(text)
    from others
    anti join {{ ref('stg_texts') }} as sent on others.trace_id = sent.trace_id and hash(others.text) = sent.digest
    where text is not null
    group by trace_id, hash(text)
)

-- A trace's texts have much in common, and compress well side by side.
select trace_id, digest, text from texts order by trace_id, digest
