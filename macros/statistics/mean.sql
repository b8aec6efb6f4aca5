{#- A mean of floats that is the same in whatever order the rows come. -#}
{% macro mean(value) -%}
    avg(({{ value }})::decimal(38, 15))
{%- endmacro %}
