-- One row per Monocle call and direction. Its events hold each message as the text of {ROLE: CONTENT}.
{{ config(materialized='ephemeral') }}

with events as (
    select trace_id, span_key, unnest(events) as event from {{ ref('stg_spans') }} where role = 'llm' and len(events) > 0
),

listed as (
    select
        trace_id,
        span_key,
        event.name[6:] as direction,
        coalesce(
            {{ json_list('event.attributes', ['$.input', '$.response']) }},
            [{{ json_text('event.attributes', ['$.input', '$.response']) }}]
        ) as texts
    from events
    where event.name in ('data.input', 'data.output') and event.attributes is not null
)

select
    trace_id,
    span_key,
    direction,
    1 as section,
    to_json([
        {role: try(json_keys(text))[1], content: coalesce(try(json_extract_string(text, '$.*'))[1], text)} for text in texts
    ])::varchar as messages
from listed
