-- One row per call of a to-do tool.
{{ config(materialized='ephemeral') }}
{%- set tools = ['write_todos', 'todowrite', 'todo_write', 'update_todos', 'update_todo_list', 'update_plan'] %}

with executions as (
    select trace_id, span_key, arguments
    from {{ ref('stg_tool_spans') }}
    inner join {{ ref('stg_spans') }} using (trace_id, span_key)
    where lower(tool) in {{ tools | literal }} and arguments is not null
),

requests as (
    -- Where the tool's own span does not hold the list, the call that asked for it does.
    select trace_id, span_key, text as arguments
    from {{ ref('stg_message_blocks') }}
    inner join {{ ref('stg_texts') }} using (trace_id, text_key)
    anti join executions using (trace_id)
    where direction = 'output' and kind = 'tool_call' and lower(tool) in {{ tools | literal }}
)

select
    trace_id,
    span_key,
    5 as precedence,
    span_key in (select span_key from executions) as is_tool_call,
    {{ json_list('arguments', ['$.todos', '$.plan', '$.kwargs.todos', '$.args.todos', '$']) }} as steps
from (from executions union all from requests)
