{#- Hand-offs that span_roles cannot list: their names vary with the agent, or are common words that only the
    arguments tell apart, as with the `task` tool of Deep Agents and Claude Code. -#}
{% macro is_handoff_tool(tool, arguments='null') -%}
    (
        regexp_matches({{ tool }}, '^(handoff to |transfer_to_\w+_agent$|transfer_back_to_)')
        or (lower({{ tool }}) in ('task', 'agent', 'start_async_task') and contains({{ arguments }}::varchar, 'subagent_type') is true)
    )
{%- endmacro %}
