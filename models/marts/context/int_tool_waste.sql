-- One row per tool call that failed or was a repeat, with what the model call that asked for it cost.
-- To ask again is a sound check if the tool's answer can change, and another call came in between. That may be a call of
-- the same tool, since a shell both edits and tests.
{{ config(materialized='table', scope='trace') }}

with judged as (
    select
        tools.*,
        coalesce(is_repeat, false) and is_declined is not true and (answer_changes and follows_other_call) is not true as is_wasted_repeat,
        count(*) over asked_together as tools_asked,
        bool_and(is_wasted_repeat) over asked_together as is_call_needless
    from {{ ref('int_tool_rows') }} as tools
    semi join (from {{ ref('int_tool_rows') }} where is_repeat or is_error) using (trace_id)
    inner join {{ ref('windowed_runs') }} using (trace_id)
    left join (select *, true as answer_changes from {{ ref('int_changing_tools') }}) using (workload, tool)
    window asked_together as (partition by trace_id, call_number)
)

select
    trace_id,
    tool_number,
    tool,
    judged.is_error,
    judged.is_repeat,
    is_wasted_repeat,
    -- A model call that asks for three tools is a third wasted if one of them is, but is saved only if all are.
    cost_usd / tools_asked as cost_share_usd,
    cost_share_usd * is_call_needless::integer as saving_usd
from judged
left join {{ ref('llm_calls') }} using (trace_id, call_number)
where not is_handoff and (judged.is_repeat or judged.is_error)
order by trace_id, tool_number
