-- One row per span, with its fields and what kind of span it is. Prompt text is still here.
{{ config(materialized='ephemeral') }}
{%- set interpreted = ['kind', 'operation', 'tool_name', 'span_type', 'span_input', 'span_output', 'error_message'] %}
{%- set from_evidence = ['input_messages', 'system_instructions', 'tool_definitions', 'output_messages', 'request_model', 'provider', 'finish_reason'] %}

with classed as (
    select
        fields.* replace (
            {%- for field in from_evidence %}
            coalesce(fields.{{ field }}, found['{{ field }}']) as {{ field }}{{ ',' if not loop.last }}
            {%- endfor %}
        ),
        declared_role,
        if(evidence.is_call, 'llm', stated_role) as stated_role,
        tool,
        has_counts or found['input_tokens'] is not null as has_counts,
        has_spread_messages,
        {{ control_flow('error_type', 'coalesce(error_message, status_message)') }} as control_flow
    from {{ ref('stg_spans_1_fields') }} as fields
    left join {{ ref('stg_spans_2_roles') }} using (span_key)
    left join {{ ref('stg_spans_5_evidence') }} as evidence using (span_key)
)

select
    trace_id,
    span_id,
    parent_span_id,
    span_key,
    parent_span_key,
    coalesce(name, '') as name,
    -- Keeps the difference of any two times inside 64 bits.
    least(greatest(start_ns, 0), 9000000000000000000) as start_ns,
    least(greatest(end_ns, 0), 9000000000000000000) as end_ns,
    scope_name,
    scope_version,
    resource,
    events,
    links,
    trace_state,
    dropped_attributes,
    dropped_events,
    attributes,
    has_empty_output,
    rare,
    flattened,
    annotations,
    facts,
    excludes_cache,
    excludes_reasoning,
    has_counts,
    has_spread_messages,
    {%- for row in seed_rows('span_fields') if row.holds in ['text', 'value'] and row.field not in interpreted %}
    {{ row.field }},
    {%- endfor %}
    -- OpenLLMetry wraps what a span was given and what it returned, beside LangChain's `kwargs`. It is known by that shape,
    -- since a tracing product may have moved it to another key.
    {%- for column, key in [('span_input', 'inputs'), ('span_output', 'outputs')] %}
    case
        when starts_with({{ column }}, '{"{{ key }}":') is not true then {{ column }}
        when not try(json_exists({{ column }}, '$.kwargs')) then {{ column }}
        else {{ json_text(column, ['$.' ~ key]) }}
    end as {{ column }},
    {%- endfor %}
    (status_code = 2 or rare['level'] is not distinct from 'ERROR') and control_flow is null as is_error,
    coalesce(error_message, status_message) as error_message,
    control_flow,
    case when is_error then
        {{ error_kind("concat_ws(' ', error_type, 'status ' || nullif(rare['http_status'], '200'), " ~ error_summary('coalesce(classed.error_message, status_message)') ~ ')') }}
    end as error_kind,
    case
        when rare['reached_limit'] is not null then rare['reached_limit'] || '_limit'
        when {{ names_a_limit("rare['end_reason']") }} then rare['end_reason']
        when stated_role = 'agent' and {{ names_a_limit('finish_reason') }} then regexp_extract(finish_reason, '\w+')
        when not is_error then null
        when {{ names_a_limit('error_type') }} then error_type
        when {{ names_a_limit('left(coalesce(classed.error_message, status_message), 200)') }} then 'step_limit'
    end as reached_limit,
    regexp_matches(rare['end_reason'], '(?i)^(user.?)?(interrupt|cancel|abort)') as was_interrupted,
    parent_span_id is not null and coalesce(stated_role, '') not in ('llm', 'agent')
        and coalesce(lower(span_type) = 'human' or {{ names_a_wait_for_person('coalesce(tool, name)') }}, false) as waits_for_person,
    -- A log has only the moments at which a tool was asked for and answered.
    scope_name is not distinct from 'spanhouse.transcript' as may_include_approval,
    tool,
    if(declared_role is null or declared_role = 'plan', lower(span_type), declared_role) as span_type,
    case
        when tool is null then stated_role
        when (lower(tool) in ('task', 'agent') and starts_with(name, 'claude_code.')) or rare['tool_type'] = 'AgentTool'
            then 'handoff'
        else {{ tool_role('tool', 'by_tool.role', 'span_input') }}
    end as role,
    -- A name such as `Agent.run_step` or `acme.agent.step` says where in a framework's code a span is, and not what it is for.
    contains(name, '.') and (
        regexp_full_match(name, '[\w.]+\.a?(step|run|call|invoke|execute|loop|iteration|turn|cycle)')
        or (contains(scope_name, 'instrumentation') and regexp_full_match(name, '[A-Z]\w*(\(\w*\))?\.[a-z_]\w*'))
    ) as has_internal_name,
    -- A product that runs its judges apart marks their whole trace.
    parent_span_id is null and (
        rare['judge_mark'] in ('langfuse-llm-as-a-judge', 'langfuse-code-eval', 'evaluators')
        or attributes['mlflow.trace.sourceScorer'] is not null
    ) as is_root_of_judge,
    -- Claude Code gives a tool's status on a child of the tool's span.
    name = 'claude_code.tool.execution' as is_status_of_tool,
    -- A Strands agent reports all that it has used since it was made.
    provider = 'strands-agents' as has_lifetime_total,
    -- In Spring AI 1, each call of a tool loop reports the sum so far.
    scope_name = 'org.springframework.boot' as may_have_running_total,
    coalesce(span_kind = 2 or lower(kind) = 'server', false) as is_server,
    -- Where a request enters the application. The flag 512 says that the parent is in another process.
    coalesce(
        stated_role = 'agent' or span_kind in (2, 5) or flags & 512 > 0 or lower(rare['root_mark']) in ('true', 'root')
            or lower(coalesce(operation, kind, span_type)) in ('invoke_workflow', 'workflow', 'agentic.turn', 'interaction'),
        false
    ) as is_entry,
    -- A node's own span bears the last name in its namespace; the spans below it only inherit the namespace.
    case when graph_namespace is not null then
        regexp_extract(graph_namespace, '([^|:]+):[^|]*$', 1) = regexp_replace(name, '\.task$|^execute_task ', '')
    end as is_graph_node
from classed
left join {{ listed_roles('tool') }} as by_tool on by_tool.word = lower(classed.tool)
