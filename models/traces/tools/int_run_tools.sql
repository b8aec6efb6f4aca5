-- One row per run and tool that was offered or called, with the tokens that its results added to the next call.
{{ config(materialized='per_trace') }}

with tools as (
    select * from {{ ref('int_tool_calls') }}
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
    where not is_error and trace_id in (select trace_id from tools)
    window in_order as (partition by trace_id, stage order by call_number)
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
    from {{ ref('stg_tool_definitions') }}
    -- These are offered as tools but never counted as tool calls, so they would look unused.
    where lower(tool) not in (select value from {{ ref('span_roles') }} where matches = 'tool')
        and not {{ is_handoff_tool('tool') }}
),

requested as (
    select distinct trace_id, tool, true as is_requested from {{ ref('stg_message_blocks') }} where kind = 'tool_call'
)

select
    trace_id,
    tool,
    coalesce(is_offered, false) as is_offered,
    coalesce(calls, 0) as calls,
    coalesce(errors, 0) as errors,
    coalesce(measured_calls, 0) as measured_calls,
    result_tokens,
    -- Structured output is asked for as a tool. It is in use, though nothing ever runs it.
    coalesce(is_requested, false) and called.calls is null as is_unrun
from called
full join offered using (trace_id, tool)
left join requested using (trace_id, tool)
