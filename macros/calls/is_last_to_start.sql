{#- For QUALIFY: of calls that start together, keeps the last. An ASOF join would pick any. -#}
{% macro is_last_to_start(partition_by) -%}
    lead(start_ns) over (partition by {{ partition_by | join(', ') }} order by call_number) is distinct from start_ns
{%- endmacro %}
