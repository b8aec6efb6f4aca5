-- One row per tool result in a run's messages that does not name its tool, with the tool where the run shows it.
{{ config(materialized='ephemeral') }}

with results as (
    select distinct trace_id, tool_call_id, text_key
    from {{ ref('stg_message_blocks') }}
    where kind = 'tool_result' and tool is null
),

by_id as (
    select trace_id, tool_call_id, min(tool) as tool
    from (
        select trace_id, tool_call_id, tool from {{ ref('int_tools_2_messages') }}
        union all
        select trace_id, tool_call_id, tool from {{ ref('int_tools_1_spans') }}
    )
    group by trace_id, tool_call_id
),

by_text as (
    select trace_id, hash(trace_id, result) as text_key, min(tool) as tool
    from {{ ref('int_tools_1_spans') }}
    where result is not null
    group by trace_id, text_key
),

only_tools as (
    select trace_id, min(tool) as tool from {{ ref('int_tools_1_spans') }} group by trace_id having min(tool) = max(tool)
)

select trace_id, tool_call_id, text_key, coalesce(by_id.tool, by_text.tool, only_tools.tool) as tool
from results
left join by_id using (trace_id, tool_call_id)
left join by_text using (trace_id, text_key)
left join only_tools using (trace_id)
