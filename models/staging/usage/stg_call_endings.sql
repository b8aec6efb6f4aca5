-- One row per span that is a model call or reports usage, with how it ended and when its first token came.
{{ config(materialized='ephemeral') }}
{%- set chunk_events = '(?i)first.?(chunk|token)|^new_token$|completion\\.chunk$|^mlflow\\.chunk\\.' %}

with stated as (
    select
        trace_id,
        span_key,
        error_kind,
        provider,
        start_ns,
        (end_ns - start_ns) / 1e6 as duration_ms,
        concat(
            output_messages,
            -- A reply that is not inside a response may be the model's own JSON.
            if(regexp_matches(span_output, '"(usage\w*|generations|choices|candidates|role|\w+_metadata)"'), span_output, null),
            provider_metadata,
            [event.attributes for event in events if event.name in ('gen_ai.choice', 'ai.stream.finish')][-1]
        ) as response,
        nullif(nullif(finish_reason, '[]'), '[""]') as finish_reason,
        try_cast(rare['first_chunk'] as double) as first_chunk,
        try_cast(rare['first_chunk_ms'] as double) as first_chunk_ms,
        coalesce(
            try(epoch_ns(trim(rare['first_chunk'], '"')::timestamptz)),
            list_min([event.time_ns for event in events if regexp_matches(event.name, {{ chunk_events | literal }})])
        ) as first_chunk_ns
    from {{ ref('stg_spans') }}
    where role in ('llm', 'media') or has_counts
),

read as materialized (
    select
        trace_id,
        span_key,
        error_kind,
        duration_ms,
        lower(coalesce(finish_reason, {{ finish_reason_in('response') }})) as said,
        coalesce(
            first_chunk_ms,
            -- Strands writes milliseconds under a key that others fill with seconds.
            first_chunk * if(provider = 'strands-agents' or 1000 * first_chunk > 2 * duration_ms, 1, 1000),
            (first_chunk_ns::hugeint - start_ns) / 1e6
        ) as waited_ms
    from stated
)

select
    trace_id,
    span_key,
    error_kind,
    {{ as_finish_reason('said') }} as finish_reason,
    -- Some clocks are rounded to a millisecond.
    case when waited_ms between 0 and least(duration_ms + 1, 1e11) then waited_ms::decimal(18, 3) end as first_token_ms
from read
