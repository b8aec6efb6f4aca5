{#- The share of all rows for which a condition holds. Where it is NULL, it does not. -#}
{% macro rate(condition) -%}
    (count(*) filter ({{ condition }}) / nullif(count(*), 0))
{%- endmacro %}
