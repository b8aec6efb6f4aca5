{#- The first of these paths that a text has, or NULL. The text need not be JSON at all. -#}
{% macro json_text(text, paths) -%}
    list_any_value(try(json_extract_string({{ text }}, {{ paths | literal }})))
{%- endmacro %}
