{% macro as_timestamp(ns) -%}
    make_timestamptz(({{ ns }}) // 1000)
{%- endmacro %}
