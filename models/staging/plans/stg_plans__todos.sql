-- One row per call of a to-do tool.
{{ config(materialized='ephemeral') }}
{%- set tools = ['write_todos', 'todowrite', 'todo_write', 'update_todos', 'update_todo_list', 'update_plan'] %}

with executions as (
    select trace_id, span_key, span_input as arguments
    from {{ ref('stg_spans') }}
    where lower(tool) in {{ tools | literal }} and span_input is not null
),

requests as (
    -- Where the tool's own span does not hold the list, the call that asked for it does.
    select trace_id, span_key, text as arguments
    from {{ ref('stg_message_blocks') }}
    anti join executions using (trace_id)
    where direction = 'output' and kind = 'tool_call' and lower(tool) in {{ tools | literal }}
)

select
    trace_id,
    span_key,
    5 as precedence,
    {{ json_list('arguments', ['$.todos', '$.plan', '$.kwargs.todos', '$.args.todos', '$']) }} as steps
from (from executions union all from requests)
