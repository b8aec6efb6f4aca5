-- One row per LangGraph node that returned a `plan` list.
{{ config(materialized='ephemeral') }}

select
    trace_id,
    span_key,
    3 as precedence,
    {{ json_list('span_output', ['$.plan.steps', '$.plan', '$.update.plan']) }} as steps
from {{ ref('stg_spans') }}
where is_graph_node and contains(span_output, '"plan"')
    -- An empty list from another node is only the graph's state before anything was planned.
    and (len(steps) > 0 or contains(name, 'plan'))
