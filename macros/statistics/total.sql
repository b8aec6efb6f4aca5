{#- A sum of floats that is the same in whatever order the rows come. -#}
{% macro total(value) -%}
    sum(({{ value }})::decimal(18, 9))
{%- endmacro %}
