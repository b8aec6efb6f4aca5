-- One row per distinct message part that an emitter spread over numbered attributes, as OpenInference and OpenLLMetry do.
{{ config(materialized='ephemeral', check_per_trace=false) }}

with entries as (
    select
        trace_id,
        span_key,
        input_messages is not null as has_input,
        output_messages is not null as has_output,
        unnest(flattened) as entry
    from {{ ref('stg_spans') }}
    where role = 'llm'
),

paths as materialized (
    -- Spans share a few keys, and what a key says does not depend on the trace.
    select
        key,
        regexp_extract(
            key,
            '^(?:llm\.(input|output)_messages|gen_ai\.(prompt|completion))\.(\d{1,6})\.(?:message\.)?(?:(\w+)\.(\d{1,3})\.?)?(.*)$',
            ['llm', 'gen_ai', 'message', 'list', 'item', 'leaf']
        ) as path
    from (select distinct entry.key from entries)
),

parts as (
    select
        trace_id,
        span_key,
        if(path.llm = 'input' or path.gen_ai = 'prompt', 'input', 'output') as direction,
        path.message::integer as message,
        path.list as list,
        coalesce(try_cast(path.item as integer), 0) as item,
        any_value(value) filter (path.leaf = 'role') as role,
        any_value(value) filter (path.leaf = 'tool_call_id') as result_of,
        min(value) filter (
            path.leaf in (
                '',
                'content',
                'message_content.text',
                'arguments',
                'tool_call.function.arguments',
                'function_call_arguments_json'
            )
        ) as text,
        min(value) filter (path.leaf in ('name', 'tool_call.function.name')) as tool,
        min(value) filter (path.leaf in ('id', 'tool_call.id')) as tool_call_id,
        bool_or(contains(path.leaf, 'image') or contains(path.leaf, 'audio'))
            or coalesce(regexp_matches(text, '^\[.*"type":\s*"image'), false) as is_media
    from (select * exclude (entry), entry.key, entry.value from entries)
    inner join paths using (key)
    -- A span that has its messages both ways is read by the JSON.
    where path.message != '' and not if(direction = 'input', has_input, has_output)
    group by trace_id, span_key, direction, message, list, item
),

messages as (
    select
        * replace (any_value(role) over message as role, any_value(result_of) over message as result_of),
        count(text) filter (list = 'contents') over message > 0 as has_contents,
        count(coalesce(text, tool)) over message = 0 as is_empty
    from parts
    window message as (partition by span_key, direction, message)
)

select
    trace_id,
    list({span_key: span_key, direction: direction, section: 1, message: message}) as places,
    if(list = 'tool_calls', 1000, if(list = '', 0, 1)) + item as part_number,
    role,
    case
        when is_media then 'media'
        when list = 'tool_calls' then 'tool_call'
        when role in ('tool', 'function', 'tool-response') then 'tool_result'
        else 'text'
    end as kind,
    any_value(text) as text,
    tool,
    coalesce(messages.tool_call_id, result_of) as tool_call_id
from messages
-- A message's text may be given both whole and in parts. A user's turn with no text at all was not captured.
where if(list = '', (text is not null and not has_contents) or (is_empty and role in ('user', 'system')), true)
group by trace_id, part_number, role, kind, hash(messages.text), tool, coalesce(messages.tool_call_id, result_of)
