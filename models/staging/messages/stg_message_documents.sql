-- One row per piece of a call's messages that is not already a JSON list of messages, made into one.
-- It covers system prompts, whole requests and replies, plain text, and an event for each message.
{{ config(materialized='ephemeral') }}

{#- Content is a list of parts, where it looks like one, or else a text. #}
{%- macro content(text) -%}
    case
        when regexp_matches(
            {{ text }}, '^\[\s*\{\s*"(type|text|content|toolUse|toolResult|image|document|reasoningContent)"'
        )
            and json_valid({{ text }}) then {{ text }}
        when regexp_matches({{ text }}, '^\{\s*"(parts|role)"') and json_valid({{ text }}) then {{ text }}
        else to_json({{ text }})::varchar
    end
{%- endmacro %}

{%- macro message(role, text) -%}
    '[{"role":"{{ role }}","content":' || {{ content(text) }} || '}]'
{%- endmacro %}

with calls as (
    select
        trace_id,
        span_key,
        system_instructions,
        input_messages,
        output_messages,
        span_input,
        span_output,
        [event for event in events if regexp_matches(event.name, '^gen_ai\.(\w+\.message|choice)$')] as message_events,
        coalesce(
            len([1 for entry in flattened if regexp_matches(entry.key, '\.\d+\.(message\.|role|content)')]), 0
        ) > 0 as is_flattened,
        coalesce(len(message_events), 0) = 0 and not is_flattened as has_no_other
    from {{ ref('stg_spans') }}
    where role = 'llm'
        and (
            system_instructions is not null
                or not coalesce(starts_with(input_messages, '[') and starts_with(output_messages, '['), false)
        )
),

wholes as (
    select
        trace_id,
        span_key,
        'input' as direction,
        coalesce(input_messages, if(has_no_other, span_input, null)) as text
    from calls
    where not starts_with(coalesce(input_messages, ''), '[')
    union all
    select trace_id, span_key, 'output', coalesce(output_messages, if(has_no_other, span_output, null))
    from calls
    where not starts_with(coalesce(output_messages, ''), '[')
),

opened as (
    select
        trace_id,
        span_key,
        direction,
        text,
        {{ json_text('text', [
            '$.messages[0][0]', '$.messages', '$.contents', '$.choices[0].message', '$.candidates[0].content',
            '$.output', '$.input', '$.prompt'
        ]) }} as held,
        {{ json_text('text', ['$.role', '$.content.role', '$[0].role', '$[0].type']) }} is not null as is_messages,
        {{ json_text(
            'text', ['$.system', '$.instructions', '$.config.system_instruction', '$.systemInstruction']
        ) }} as system
    from wholes
    where text is not null and text != '{}'
),

from_wholes as (
    select
        trace_id,
        span_key,
        direction,
        1 as section,
        case
            when is_messages then if(starts_with(text, '['), text, '[' || text || ']')
            when starts_with(held, '[') then held
            when starts_with(held, '{') then '[' || held || ']'
            -- A request in a shape that we do not know is unreadable. A reply in one is the model's own JSON.
            when direction = 'input' and held is null and regexp_matches(text, '^[\[{]') then '[{}]'
            else '[{"content":' || to_json(if(direction = 'input', coalesce(held, text), text)) || '}]'
        end as messages
    from opened
    union all
    select trace_id, span_key, direction, 0, {{ message('system', 'system') }}
    from opened
    where direction = 'input'
        and system is not null
        and span_key not in (select span_key from calls where system_instructions is not null)
),

events as (
    select
        trace_id,
        span_key,
        input_messages is null as lacks_input,
        output_messages is null as lacks_output,
        unnest(message_events) as event,
        generate_subscripts(message_events, 1) as section
    from calls
    where not is_flattened
),

event_bodies as (
    select
        *,
        {{ json_text('event.attributes', ['$.message.content', '$.content', '$."gen_ai.event.content"']) }} as stated,
        {{ json_text('event.attributes', ['$.message.tool_calls', '$.tool_calls']) }} as tool_calls,
        coalesce(stated, if(tool_calls is null, {{ json_text('event.attributes', ['$.message']) }}, null)) as text
    from events
    where if(event.name = 'gen_ai.choice', lacks_output, lacks_input)
)

from from_wholes
union all
select trace_id, span_key, 'input', 0, {{ message('system', 'system_instructions') }}
from calls
-- Some emitters put the system prompt in both places.
where system_instructions is not null
    and not regexp_matches(coalesce(input_messages, span_input, '')[:40], '"role":\s*"system"')
union all
select
    trace_id,
    span_key,
    if(event.name = 'gen_ai.choice', 'output', 'input'),
    section,
    json_array(json_object(
        'role', replace(split_part(event.name, '.', 2), 'choice', 'assistant'),
        'content', ({{ content('text') }})::json,
        'tool_calls', try(tool_calls::json),
        'tool_call_id', {{ json_text('event.attributes', ['$.id']) }}
    ))::varchar
from event_bodies
