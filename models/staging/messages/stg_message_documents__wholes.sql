-- One row per whole request, whole reply or plain text, and per system prompt that is kept apart.
{{ config(materialized='ephemeral') }}

with calls as (
    select
        trace_id,
        span_key,
        system_instructions,
        input_messages,
        output_messages,
        span_input,
        span_output,
        coalesce(len([1 for event in events if {{ is_message_event('event.name') }}]), 0) = 0
            and not {{ has_flattened_messages('flattened') }} as has_no_other
    from {{ ref('stg_spans') }}
    where role = 'llm' and (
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
            '$.messages', '$.contents', '$.choices[0].message', '$.candidates[0].content', '$.generations[0][0].message',
            '$.output', '$.input', '$.prompt'
        ]) }} as inside,
        -- LangChain takes a batch of conversations, which holds one.
        coalesce(
            case when starts_with(coalesce(inside, text), '[[') then {{ json_text('coalesce(inside, text)', ['$[0]']) }} end,
            inside
        ) as held,
        {{ json_text('text', ['$.role', '$.content.role', '$[0].role', '$[0].type']) }} is not null as is_messages,
        {{ json_text(
            'text', ['$.system', '$.instructions', '$.config.system_instruction', '$.systemInstruction']
        ) }} as system
    from wholes
    where text is not null and text != '{}'
)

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
select trace_id, span_key, direction, 0, {{ system_message_json('system') }}
from opened
where direction = 'input'
    and system is not null
    and span_key not in (select span_key from calls where system_instructions is not null)
union all
select trace_id, span_key, 'input', 0, {{ system_message_json('system_instructions') }}
from calls
-- Some emitters put the system prompt in both places.
where system_instructions is not null
    and not regexp_matches(coalesce(input_messages, span_input, '')[:40], '"role":\s*"system"')
