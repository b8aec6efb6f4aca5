{% macro days_ns(days) -%}
    {{ (days * 86400 * 1000000000) | int }}
{%- endmacro %}
