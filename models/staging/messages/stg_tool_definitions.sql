-- One row per tool that a span offered. An agent span may give only the name.
{{ config(materialized='ephemeral') }}

with spans as (
    select
        trace_id,
        span_key,
        tool_definitions,
        agent_tools,
        flattened,
        -- A whole request lists its tools beside its messages.
        case when role = 'llm' and flattened is null then
            case
                when starts_with(input_messages, '{') then input_messages
                when input_messages is null then span_input
            end
        end as request
    from {{ ref('stg_spans') }}
    where coalesce(tool_definitions, agent_tools, request) is not null or flattened is not null
),

listed as (
    select
        trace_id,
        span_key,
        unnest(coalesce(
            {{ json_list('tool_definitions', ['$']) }},
            {{ json_list('request', ['$.config.tools[0].function_declarations', '$.tools']) }}
        )) as definition
    from spans
),

entries as (
    select trace_id, span_key, unnest(flattened, recursive := true)
    from spans
    where tool_definitions is null
),

flattened as (
    select trace_id, span_key, value as definition
    from entries
    where starts_with(key, 'llm.tools.') and ends_with(key, '.json_schema')
    union all
    select
        trace_id,
        span_key,
        json_object(
            'name', any_value(value) filter (ends_with(key, '.name')),
            'description', any_value(value) filter (ends_with(key, '.description')),
            'parameters', any_value(try(value::json)) filter (regexp_matches(key, '\.(parameters|input_schema)$'))
        )::varchar
    from entries
    where starts_with(key, 'llm.request.functions.')
    group by trace_id, span_key, split_part(key, '.', 4)
)

select distinct
    trace_id,
    span_key,
    {{ json_text('definition', ['$.function.name', '$.name', '$.toolSpec.name', '$.type']) }} as tool,
    coalesce(try(json(definition))::varchar, definition) as definition
from (from listed union all from flattened)
union all
select trace_id, span_key, unnest(list_distinct({{ json_list('agent_tools', ['$']) }})), null
from spans
where agent_tools is not null
