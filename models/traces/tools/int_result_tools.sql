-- One row per tool result in a run's messages that does not name its tool, with the tool where the run shows it.
{{ config(materialized='ephemeral') }}

with results as (
    select distinct trace_id, tool_call_id, id_use, text_key
    from {{ ref('stg_message_blocks') }}
    where kind = 'tool_result' and tool is null
),

by_request as (
    select trace_id, tool_call_id, id_use, tool from {{ ref('int_tools_2_messages') }}
),

by_span as (
    select trace_id, tool_call_id, min(tool) as tool
    from {{ ref('int_tools_1_spans') }}
    group by trace_id, tool_call_id
    having min(tool) = max(tool)
),

by_text as (
    select trace_id, {{ text_key('result') }} as text_key, min(tool) as tool
    from {{ ref('int_tools_1_spans') }}
    where result is not null
    group by trace_id, text_key
),

only_tools as (
    select trace_id, min(tool) as tool from {{ ref('int_tools_1_spans') }} group by trace_id having min(tool) = max(tool)
)

select trace_id, tool_call_id, id_use, text_key, coalesce(by_request.tool, by_span.tool, by_text.tool, only_tools.tool) as tool
from results
left join by_request using (trace_id, tool_call_id, id_use)
left join by_span using (trace_id, tool_call_id)
left join by_text using (trace_id, text_key)
left join only_tools using (trace_id)
