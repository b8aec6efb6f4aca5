{#- Whether an attribute's value is one that cannot be text, whatever its key. -#}
{% macro is_number_or_boolean(value) -%}
    regexp_full_match({{ value }}, '-?[0-9.]+(e[-+]?[0-9]+)?|true|false')
{%- endmacro %}
