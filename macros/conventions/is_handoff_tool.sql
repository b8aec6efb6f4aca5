{#- Hand-offs whose names vary with the agent, and so cannot be listed in span_roles. -#}
{% macro is_handoff_tool(tool) -%}
    regexp_matches({{ tool }}, '^(handoff to |transfer_to_\w+_agent$|transfer_back_to_)')
{%- endmacro %}
