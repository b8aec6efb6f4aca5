-- One row per span at which a run stopped to wait for a person.
{{ config(materialized='ephemeral') }}

select trace_id, span_key, tool, end_ns
from {{ ref('stg_spans') }}
where control_flow = 'pause'
    -- Pydantic AI, CrewAI and LangSmith say so in an attribute.
    or rare['pause_mark'] in ('ApprovalRequired', 'CallDeferred', 'flow_paused', 'method_execution_paused', 'interrupted')
    -- LangGraph returns what it is waiting for.
    or (role is distinct from 'llm' and contains(span_output, '"__interrupt__"'))
    -- Google ADK answers the tool call itself, with what looks like an error.
    or (tool is not null and contains(tool_result, 'This tool call requires confirmation'))
    or starts_with(tool, 'adk_request_')
    -- Strands gives it as the agent's reason for finishing.
    or (role = 'agent' and regexp_matches(
        concat(output_messages, [event.attributes for event in events if event.name = 'gen_ai.choice'][-1]),
        '"finish_reason":\s*"interrupt"'
    ))
    -- Vercel and OpenAI ask in the reply.
    or (
        role in ('llm', 'agent', 'chain') and contains(coalesce(output_messages, span_output), 'approval')
        and regexp_matches(coalesce(output_messages, span_output), '"type":\s*"(tool|mcp)[_-]approval[_-]request"')
    )
