-- One row per span event or log record that holds one message, as OpenTelemetry wrote them before 1.37.
{{ config(materialized='ephemeral') }}

with events as (
    select
        trace_id,
        span_key,
        input_messages is null as lacks_input,
        output_messages is null as lacks_output,
        unnest(events) as event,
        generate_subscripts(events, 1) as section
    from {{ ref('stg_spans') }}
    where role = 'llm' and len(events) > 0 and not {{ has_flattened_messages('flattened') }}
),

bodies as (
    select
        trace_id,
        span_key,
        section,
        event.name,
        try(json_extract_string(event.attributes, [
            '$.message.content', '$.content', '$."gen_ai.event.content"', '$.message.tool_calls', '$.tool_calls', '$.message', '$.id'
        ])) as found,
        coalesce(found[4], found[5]) as tool_calls,
        coalesce(found[1], found[2], found[3], if(tool_calls is null, found[6], null)) as text,
        found[7] as tool_call_id
    from events
    where {{ is_message_event('event.name') }} and if(event.name = 'gen_ai.choice', lacks_output, lacks_input)
)

select
    trace_id,
    span_key,
    if(name = 'gen_ai.choice', 'output', 'input') as direction,
    section,
    -- Joined as text, since JSON functions would parse and write each message twice more.
    concat(
        '[{"role":"', replace(split_part(name, '.', 2), 'choice', 'assistant'),
        '","content":', coalesce({{ content_json('text') }}, 'null'),
        ',"tool_calls":', if(json_valid(tool_calls), tool_calls, 'null'),
        ',"tool_call_id":', coalesce(to_json(tool_call_id)::varchar, 'null'),
        '}]'
    ) as messages
from bodies
