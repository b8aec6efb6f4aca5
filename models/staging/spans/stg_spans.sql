-- One row per span, with each convention's attributes under one set of names. Prompt text is still here.
-- Its layouts are shared between traces, but each says only what the span's own keys do.
{{ config(materialized='ephemeral', check_per_trace=false) }}
{%- set fields = seed_rows('span_fields') | rejectattr('holds', '==', 'many') | map(attribute='field') | list %}
{%- set reworked_fields = ['kind', 'operation', 'tool_name', 'graph_namespace', 'span_type', 'span_input', 'span_output'] %}

with latest as (
    select * exclude (load_id, loaded_at)
    from {{ source('raw', 'spans') }}
    anti join {{ ref('stg_reworked_spans') }} using (trace_id, span_id)
    union all by name
    from {{ ref('stg_reworked_spans') }}
),

unpacked as (
    select *, map_keys(attributes) as keys, map_values(attributes) as texts from latest
),

fields as (
    select
        trace_id,
        span_id,
        parent_span_id,
        coalesce(name, '') as name,
        start_ns,
        end_ns,
        status_code,
        scope_name,
        resource,
        events,
        links,
        dropped_attributes,
        dropped_events,
        excludes_cache,
        excludes_reasoning,
        is_input_a_bucket,
        {%- for field in fields %}
        nullif(texts[{{ field }}_at], '') as {{ field }},
        {%- endfor %}
        [{key: keys[place], value: texts[place]} for place in flattened_at] as flattened,
        [{key: keys[place], value: texts[place]} for place in annotations_at] as annotations,
        [{name: fact.name, value: texts[fact.position], priority: fact.priority} for fact in facts_at] as facts,
        -- Making a map is slow, so one with nothing to leave behind is passed on as it is.
        case when len(text_at) > 0 or list_max([strlen(text) for text in texts]) > 1000 then map(keys, [
            if(strlen(text) > 1000 or list_contains(text_at, place), '[text: see raw_spans]', text)
            for text, place in texts
        ]) else attributes end as attributes
    from unpacked
    inner join {{ ref('stg_attribute_layouts') }} on hash(keys) = layout
),

roles as (
    select matches, lower(value) as value, min(role) as role from {{ ref('span_roles') }} group by all
),

classed as (
    select
        fields.*,
        declared.role as declared_role,
        coalesce(
            -- A span may be a plan and a model call at once, so a declared plan says nothing of its role.
            nullif(declared.role, 'plan'),
            by_operation.role,
            by_kind.role,
            by_name.role,
            case when coalesce(input_tokens, output_tokens) is not null and coalesce(kind, operation) is null
                and coalesce(response_model, request_model) is not null then 'llm' end
        ) as stated_role,
        case when stated_role = 'tool' then coalesce(tool_name, regexp_replace(name, '^execute_tool ', '')) end as tool
    from fields
    {%- for alias, matches, column in [
        ('declared', 'kind', 'span_type'),
        ('by_operation', 'kind', 'operation'),
        ('by_kind', 'kind', 'kind'),
        ('by_name', 'name', 'name')
    ] %}
    left join roles as {{ alias }}
        on {{ alias }}.matches = '{{ matches }}' and {{ alias }}.value = lower(fields.{{ column }})
    {%- endfor %}
)

select
    trace_id,
    span_id,
    parent_span_id,
    hash(trace_id, span_id) as span_key,
    case when parent_span_id is not null then hash(trace_id, parent_span_id) end as parent_span_key,
    name,
    -- Keeps the difference of any two times inside 64 bits.
    least(greatest(start_ns, 0), 9000000000000000000) as start_ns,
    least(greatest(end_ns, 0), 9000000000000000000) as end_ns,
    status_code = 2 as is_error,
    scope_name,
    resource,
    events,
    links,
    dropped_attributes,
    dropped_events,
    attributes,
    flattened,
    annotations,
    facts,
    excludes_cache,
    excludes_reasoning,
    is_input_a_bucket,
    {%- for field in fields if field not in reworked_fields %}
    {{ field }},
    {%- endfor %}
    tool,
    if(declared_role is null or declared_role = 'plan', lower(span_type), declared_role) as span_type,
    -- OpenLLMetry wraps what a span was given and what it returned.
    if(starts_with(span_input, '{"inputs":'), {{ json_text('span_input', ['$.inputs']) }}, span_input) as span_input,
    if(starts_with(span_output, '{"outputs":'), {{ json_text('span_output', ['$.outputs']) }}, span_output) as span_output,
    case
        when {{ is_handoff_tool('tool') }} then 'handoff'
        else coalesce(by_tool.role, stated_role)
    end as role,
    coalesce(input_tokens, output_tokens) is not null as has_counts,
    nullif(split_part(graph_namespace, ':', 1), '') as graph_stage,
    -- A node's own span bears the last name in its namespace; the spans below it only inherit the namespace.
    regexp_extract(graph_namespace, '([^|:]+):[^|]*$', 1)
        = regexp_replace(
            case when graph_namespace is not null then name end, '\.task$|^execute_task ', ''
        ) as is_graph_node
from classed
left join roles as by_tool on by_tool.matches = 'tool' and by_tool.value = lower(classed.tool)
