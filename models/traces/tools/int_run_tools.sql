-- One row per run and tool that was offered or called, with the tokens that its results added to the next call.
{{ config(materialized='per_trace') }}

with tools as (
    select trace_id, stage, tool, start_ns, is_error from {{ ref('int_tool_calls') }} where not is_handoff
),

gaps as (
    -- In a loop, the next call's input is the last one's, its reply, and the results that came in between.
    select
        trace_id,
        stage,
        span_key,
        start_ns,
        lead(input_tokens) over in_order - input_tokens - (output_tokens - coalesce(reasoning_tokens, 0)) as growth
    from {{ ref('int_trace_calls') }}
    where not is_error and is_embedding is not true and trace_id in (select trace_id from tools)
    window in_order as (partition by trace_id, stage order by call_number)
    qualify {{ is_last_to_start(['trace_id', 'stage']) }}
),

shares as (
    select
        tools.*,
        if(
            gaps.growth >= 0, gaps.growth // count(*) over (partition by tools.trace_id, gaps.span_key), null
        ) as result_tokens
    from tools
    asof left join gaps
        on tools.trace_id = gaps.trace_id and tools.stage = gaps.stage and tools.start_ns > gaps.start_ns
),

called as (
    select
        trace_id,
        tool,
        count(*) as calls,
        count(*) filter (is_error) as errors,
        count(result_tokens) as measured_calls,
        sum(result_tokens) as result_tokens
    from shares
    group by trace_id, tool
),

offered as (
    select distinct trace_id, tool, true as is_offered
    from (
        select trace_id, tool
        from {{ ref('stg_message_blocks') }}
        where kind = 'tool_definition' and span_key not in (select span_key from {{ ref('int_span_tree') }} where is_judge)
        union all
        -- An agent's span may give only the names.
        select trace_id, unnest({{ json_list('agent_tools', ['$']) }}) from {{ ref('stg_spans') }} where agent_tools is not null
    )
    left join {{ listed_roles('tool') }} as listed on listed.word = lower(tool)
    -- The others are offered as tools but never counted as tool calls, so they would look unused.
    where tool is not null and {{ tool_role('tool', 'listed.role') }} = 'tool'
),

requested as (
    select trace_id, tool, true as is_requested from {{ ref('stg_message_blocks') }} where kind = 'tool_call' and direction = 'output'
    union
    select trace_id, tool, true from {{ ref('int_tool_calls') }} where is_handoff
)

select
    trace_id,
    tool,
    coalesce(is_offered, false) as is_offered,
    coalesce(calls, 0) as calls,
    coalesce(errors, 0) as errors,
    coalesce(measured_calls, 0) as measured_calls,
    result_tokens,
    -- Structured output and hand-offs are asked for as tools. They are in use, though they are no tool calls.
    coalesce(is_requested, false) and called.calls is null as is_unrun
from called
full join offered using (trace_id, tool)
left join requested using (trace_id, tool)
