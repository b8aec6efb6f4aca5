-- One row per tool call that a run's messages show, with what was asked and what came back.
{{ config(materialized='ephemeral') }}

with calls as (
    select * from {{ ref('int_trace_calls') }}
),

blocks as not materialized (
    select * from {{ ref('stg_message_blocks') }}
),

parts as (
    {%- for direction, key in [('input', 'input_span_key'), ('output', 'reply_span_key')] %}
    {{ 'union all ' if not loop.first }}select blocks.*, calls.call_number, calls.stage, calls.start_ns, calls.end_ns
    from blocks
    inner join calls on blocks.span_key = calls.{{ key }}
    where direction = '{{ direction }}' and kind in ('tool_call', 'tool_result')
    {%- endfor %}
),

last_answers as (
    select span_key, max(position) as position
    from blocks
    where direction = 'input' and role = 'assistant' and span_key in (select span_key from parts)
    group by span_key
),

gathered as (
    select
        trace_id,
        any_value(tool_call_id) as tool_call_id,
        min(id_use) as id_use,
        min(tool) as tool,
        bool_or(is_provider_run and direction = 'output') as is_provider_run,
        bool_or(kind = 'tool_result') as has_result,
        bool_or(is_error) as is_error,
        arg_min(text_key, (call_number, parts.position)) filter (kind = 'tool_call') as arguments_key,
        arg_min(text_key, (call_number, parts.position)) filter (kind = 'tool_result') as result_key,
        arg_min(stage, (kind != 'tool_result', call_number)) as stage,
        -- Just before its result was first sent, or else when it was asked for.
        coalesce(min(start_ns - 1) filter (kind = 'tool_result' and direction = 'input'), min(end_ns)) as time_ns,
        -- A result that the model had already answered when the run first sent it is from an earlier turn.
        not bool_or(direction = 'output') and coalesce(
            arg_min(coalesce(parts.position < last_answers.position, false), call_number) filter (kind = 'tool_result'), true
        ) as is_history
    from parts
    left join last_answers using (span_key)
    group by trace_id, coalesce(hash(parts.tool_call_id), hash(text_key, kind, if(is_provider_run, (span_key, parts.position), null))), parts.id_use
)

select
    gathered.trace_id,
    tool_call_id,
    id_use,
    -- Which of the run's own tool spans with this id it goes with. Earlier turns may have used the id too.
    row_number() over (partition by gathered.trace_id, tool_call_id order by is_history, id_use) as own_id_use,
    tool,
    stage,
    time_ns,
    is_provider_run,
    has_result and not is_history as has_run,
    is_error,
    arguments.text as arguments,
    results.text as result
from gathered
left join {{ ref('stg_texts') }} as arguments on gathered.trace_id = arguments.trace_id and gathered.arguments_key = arguments.text_key
left join {{ ref('stg_texts') }} as results on gathered.trace_id = results.trace_id and gathered.result_key = results.text_key
