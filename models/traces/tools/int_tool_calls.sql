-- One row per tool call: a tool span or, in a run with none, each distinct tool result that a call was sent.
{{ config(materialized='ephemeral') }}

with calls as (
    select * from {{ ref('int_trace_calls') }}
),

tool_spans as (
    select
        spans.trace_id,
        spans.span_key,
        tree.stage,
        spans.tool,
        spans.start_ns,
        spans.end_ns,
        spans.is_error,
        spans.role
    from {{ ref('stg_spans') }} as spans
    inner join {{ ref('int_span_tree') }} as tree using (span_key)
    left join {{ ref('int_tree_3_walk') }} as walk using (span_key)
    -- Two instrumentations may each wrap the one execution.
    anti join {{ ref('stg_spans') }} as wrappers
        on walk.tool_span_key_above = wrappers.span_key and spans.tool = wrappers.tool
        and (spans.name, spans.scope_name) is distinct from (wrappers.name, wrappers.scope_name)
    where spans.tool is not null
),

parts as (
    select trace_id, span_key, direction, kind, tool, tool_call_id, text
    from {{ ref('stg_message_blocks') }}
    anti join tool_spans using (trace_id)
    where kind in ('tool_call', 'tool_result')
),

names as (
    select trace_id, tool_call_id, min(tool) as tool
    from parts
    where tool_call_id is not null
    group by trace_id, tool_call_id
),

results as (
    select
        calls.trace_id,
        hash(coalesce(parts.tool_call_id, parts.text)) as result_id,
        arg_min(calls.stage, calls.call_number) as stage,
        min(coalesce(parts.tool, names.tool)) as tool,
        min(calls.start_ns) as sent_ns
    from calls
    inner join parts on calls.input_span_key = parts.span_key
    left join names on parts.trace_id = names.trace_id and parts.tool_call_id = names.tool_call_id
    where parts.direction = 'input' and parts.kind = 'tool_result'
    group by calls.trace_id, result_id
)

select trace_id, span_key, null::ubigint as result_id, stage, tool, start_ns, end_ns, is_error
from tool_spans
where role = 'tool'
union all
select trace_id, null, result_id, stage, coalesce(tool, '(unnamed)'), sent_ns - 1, sent_ns - 1, false from results
