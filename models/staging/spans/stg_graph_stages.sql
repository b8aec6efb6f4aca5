-- One row per span that LangGraph or a LangChain agent places in a stage: the agent, else the outermost node.
{{ config(materialized='ephemeral') }}

with spans as (
    select
        trace_id,
        span_key,
        parent_span_key,
        graph_agent,
        is_graph_node,
        nullif(split_part(graph_namespace, ':', 1), '') as node,
        node in ('model', 'agent', 'tools', '__start__') or {{ is_middleware('node') }} as is_plumbing
    from {{ ref('stg_spans') }}
    where coalesce(graph_agent, graph_namespace) is not null
),

loops as (
    -- An agent that was given no name is a graph of nothing but plumbing. It goes by the name of that graph.
    select spans.trace_id, if(bool_or(node = 'agent'), 'agent', min(graphs.name)) as name
    from spans
    left join {{ ref('stg_spans') }} as graphs
        on spans.parent_span_key = graphs.span_key and spans.is_graph_node and graphs.graph_namespace is null
    group by spans.trace_id
    having bool_and(is_plumbing)
)

select trace_id, span_key, coalesce(graph_agent, loops.name, node) as graph_stage
from spans
left join loops using (trace_id)
where graph_stage != '__start__'
