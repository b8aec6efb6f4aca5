{#- Whether a row of `tool_usage` is a tool that was offered often enough, and never asked for. -#}
{% macro is_unused_tool() -%}
    calls = 0 and coalesce(unrun_runs, 0) = 0 and offered_runs >= {{ var('finding_min_sample') }}
{%- endmacro %}
