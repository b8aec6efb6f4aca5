{#- Whether a rate lies between 0 and 1, as all do but a regression's amounts of time and money. -#}
{% macro is_share(measure='measure') -%}
    (coalesce({{ measure }}, '') not in ('cost_per_run', 'latency', 'tool_time', 'model_time'))
{%- endmacro %}
