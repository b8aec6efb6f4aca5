-- One row per span, with what it inherits from the spans above it: its stage, its agent, and the calls around it.
{{ config(materialized='ephemeral') }}

with recursive spans as (
    select
        trace_id,
        span_id,
        span_key,
        parent_span_key,
        name,
        start_ns,
        end_ns,
        role,
        tool,
        hash(name, scope_name) as emitter,
        stage as named_stage,
        graph_stage,
        if(role = 'agent', coalesce(agent_name, regexp_replace(name, '^invoke_agent (.)', '\1')), null) as agent_stage,
        function_id,
        coalesce(role in ('tool', 'handoff'), false) as is_tool,
        calls.span_key is not null as is_reporter,
        coalesce(calls.has_usage, false) as has_usage
    from {{ ref('stg_spans') }}
    left join (select span_key, has_usage from {{ ref('stg_call_spans') }}) as calls using (span_key)
),

parents as (
    select parent_span_key as span_key, arg_max(spans.span_key, (end_ns, start_ns, span_id)) as last_span_key
    from spans
    where parent_span_key is not null
    group by parent_span_key
),

roots as (
    select
        trace_id,
        arg_min(span_key, (start_ns, span_id)) as root_span_key,
        arg_min(name, (start_ns, span_id)) as root_name
    from spans
    where parent_span_key is null
    group by trace_id
),

nodes as (
    select
        spans.*,
        parents.last_span_key,
        coalesce(spans.span_key = roots.root_span_key, false) as is_root,
        roots.root_name,
        -- A span whose parent never came stands where a child of the root would.
        spans.parent_span_key is not null and spans.parent_span_key not in (select span_key from spans) as is_orphan
    from spans
    left join parents using (span_key)
    left join roots using (trace_id)
),

{#- One step down the tree. A column that ends in _below is what this span hands to its children.
    agent_span_key     the nearest agent above
    reporter_span_key  the nearest call or span with usage above, unless a tool or an agent is in between
    usage_span_key     the nearest span with usage above
    is_apart           that usage knows nothing of this span: it is an embedding, or under a tool, or under an agent
                       to which that model call handed over
    outer_span_key     the outermost of the model spans around this one
    repeats_tool       another instrumentation has wrapped this same execution of a tool #}
{%- macro step(above) %}
    {%- set reporter -%}
        if(nodes.is_tool or nodes.role in ('agent', 'embedding'), null, {{ above }}.reporter_below)
    {%- endset %}
    {%- set is_apart -%}
        ({{ above }}.is_apart_below or nodes.is_tool or nodes.role = 'embedding'
            or (nodes.role = 'agent' and {{ above }}.is_llm_usage_below)) is true
    {%- endset %}
    select
        nodes.span_key,
        coalesce(nodes.named_stage, {{ above }}.named_stage) as named_stage,
        coalesce(nodes.graph_stage, {{ above }}.graph_stage) as graph_stage,
        coalesce(nodes.agent_stage, {{ above }}.agent_stage) as agent_stage,
        coalesce(nodes.function_id, {{ above }}.function_id) as function_id,
        coalesce(
            {{ above }}.branch,
            if(nodes.parent_span_key is not null and nodes.last_span_key is not null, nodes.name, null)
        ) as branch,
        coalesce(nodes.is_root or nodes.span_key = {{ above }}.next_on_last_chain, false) as is_on_last_chain,
        if(
            nodes.is_root or nodes.span_key = {{ above }}.next_on_last_chain, nodes.last_span_key, null
        ) as next_on_last_chain,
        {{ above }}.agent_below as agent_span_key,
        if(nodes.role = 'agent', nodes.span_key, {{ above }}.agent_below) as agent_below,
        {{ reporter }} as reporter_span_key,
        if(nodes.is_reporter, nodes.span_key, {{ reporter }}) as reporter_below,
        {{ above }}.usage_below as usage_span_key,
        if(nodes.has_usage, nodes.span_key, {{ above }}.usage_below) as usage_below,
        {{ is_apart }} as is_apart,
        not nodes.has_usage and {{ is_apart }} as is_apart_below,
        if(nodes.has_usage, nodes.role = 'llm', {{ above }}.is_llm_usage_below) as is_llm_usage_below,
        case
            when not nodes.is_tool and nodes.role is distinct from 'agent'
                then coalesce({{ above }}.outer_span_key, if(nodes.role = 'llm', nodes.span_key, null))
        end as outer_span_key,
        coalesce(
            nodes.tool = {{ above }}.tool_below and nodes.emitter != {{ above }}.emitter_below, false
        ) as repeats_tool,
        if(nodes.tool is null, {{ above }}.emitter_below, nodes.emitter) as emitter_below,
        case
            when nodes.role is distinct from 'agent' and nodes.role is distinct from 'llm'
                then coalesce(nodes.tool, {{ above }}.tool_below)
        end as tool_below
{%- endmacro %}

nothing as (
    select
        {%- for column in [
            'named_stage', 'graph_stage', 'agent_stage', 'function_id', 'branch', 'tool_below'
        ] %} null::varchar as {{ column }},{% endfor %}
        {%- for column in [
            'next_on_last_chain', 'agent_below', 'reporter_below', 'usage_below', 'outer_span_key', 'emitter_below'
        ] %} null::ubigint as {{ column }},{% endfor %}
        false as is_apart_below,
        false as is_llm_usage_below
),

walk as (
    {{ step('nothing') }} from nodes, nothing where nodes.parent_span_key is null or nodes.is_orphan
    union all
    {{ step('walk') }} from walk inner join nodes on walk.span_key = nodes.parent_span_key
)

-- The walk never reaches spans that name each other as parent. They inherit nothing.
select
    nodes.trace_id,
    nodes.span_key,
    nodes.is_root,
    nodes.is_orphan or walk.span_key is null as is_orphan,
    coalesce(
        walk.named_stage,
        nodes.named_stage,
        walk.graph_stage,
        walk.agent_stage,
        walk.function_id,
        walk.branch,
        nodes.root_name
    ) as stage,
    coalesce(walk.is_on_last_chain, false) as is_on_last_chain,
    walk.agent_span_key,
    walk.reporter_span_key,
    walk.usage_span_key,
    coalesce(walk.is_apart, false) as is_apart,
    walk.outer_span_key,
    coalesce(walk.repeats_tool, false) as repeats_tool
from nodes
left join walk using (span_key)
