-- One row per part of a message that a call was sent or gave back, in any provider's dialect.
-- A part whose text was not captured is a row with no text.
{{ config(materialized='ephemeral') }}

{%- set text = 'varchar' %}
{%- set gemini_call = {'id': text, 'name': text, 'args': text, 'response': text} %}
{%- set part = {
    'type': text, 'content': text, 'text': text, 'thinking': text, 'id': text, 'name': text,
    'arguments': text, 'args': text, 'input': text, 'response': text, 'result': text, 'output': text,
    'tool_use_id': text, 'toolCallId': text, 'toolName': text, 'function': {'name': text, 'arguments': text},
    'toolUse': {'toolUseId': text, 'name': text, 'input': text}, 'toolResult': {'toolUseId': text, 'content': text},
    'function_call': gemini_call, 'function_response': gemini_call
} %}
{%- set message = {
    'role': text, 'type': text, 'parts': [part], 'content': 'json', 'tool_calls': 'json', 'tool_call_id': text,
    'call_id': text, 'name': text, 'arguments': 'json', 'output': 'json'
} %}

with documents as (
    {%- for direction in ['input', 'output'] %}
    select trace_id, span_key, '{{ direction }}' as direction, 1 as section, {{ direction }}_messages as messages
    from {{ ref('stg_spans') }}
    where role = 'llm' and starts_with({{ direction }}_messages, '[')
    union all
    {%- endfor %}
    from {{ ref('stg_message_documents') }}
),

parsed as (
    -- JSON that a length limit cut short reads as one message with nothing in it.
    select
        * exclude (messages),
        from_json(if(json_valid(messages), messages, '[{}]'), '{{ [message] | tojson }}') as messages
    from documents
),

messages as (
    select * exclude (messages), unnest(messages) as message, generate_subscripts(messages, 1) as message_number
    from parsed
),

with_parts as (
    select
        * exclude (message),
        message.role as role,
        coalesce(message.tool_call_id, message.call_id) as message_call_id,
        coalesce(message.parts, list_concat(
            from_json(
                case
                    when starts_with(message.content, '[') then message.content
                    when json_exists(message.content, '$.parts') then json_extract(message.content, '$.parts')
                    when message.content is not null then json_array(json_object('content', message.content))
                    when message.tool_calls is not null or message.role = 'assistant' or message.type = 'reasoning'
                        then '[]'
                    -- In OpenAI's Responses API, a tool's call and its result are messages of their own.
                    else json_array(json_object(
                        'type',
                        message.type,
                        'name',
                        message.name,
                        'content',
                        coalesce(message.arguments, message.output)
                    ))
                end,
                '{{ [part] | tojson }}'
            ),
            from_json(message.tool_calls, '{{ [part] | tojson }}')
        )) as parts
    from messages
),

parts as (
    select * exclude (parts), unnest(parts) as part, generate_subscripts(parts, 1) as part_number from with_parts
)

select
    trace_id,
    span_key,
    direction,
    (section, message_number, part_number)::struct(section integer, message integer, part integer) as position,
    role,
    case
        when part.type = 'text' and role != 'tool' then 'text'
        when regexp_matches(part.type, 'image|audio|video|file|document|blob|uri|binary') then 'media'
        when part.type in ('tool_call', 'tool-call', 'tool_use', 'function', 'function_call')
            or coalesce(part.toolUse.name, part.function_call.name, part.function.name) is not null then 'tool_call'
        when part.type in ('tool_call_response', 'tool-result', 'tool_result', 'function_call_output') or role = 'tool'
            or coalesce(part.toolResult.content, part.function_response.name) is not null then 'tool_result'
        when part.type in ('reasoning', 'thinking', 'redacted_thinking') then 'reasoning'
        else 'text'
    end as kind,
    coalesce(
        part.content, part.text, part.thinking, part.arguments, part.args, part.input, part.response, part.result,
        {{ json_text('part.output', ['$.value']) }}, part.output, part.function.arguments, part.toolUse.input,
        nullif(array_to_string(try(json_extract_string(part.toolResult.content, '$[*].text')), ''), ''),
        part.toolResult.content,
        part.function_call.args, part.function_response.response
    ) as text,
    coalesce(
        part.name,
        part.toolName,
        part.function.name,
        part.toolUse.name,
        part.function_call.name,
        part.function_response.name
    ) as tool,
    coalesce(
        part.id, part.tool_use_id, part.toolCallId, part.toolUse.toolUseId, part.toolResult.toolUseId,
        part.function_call.id, part.function_response.id, message_call_id
    ) as tool_call_id
from parts
union all
select trace_id, span_key, direction, position, role, kind, text, tool, tool_call_id from {{ ref('stg_flattened_blocks') }}
