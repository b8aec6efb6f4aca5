{#- The items of the first of these paths that a text has, each as text. NULL unless that is a JSON list. -#}
{% macro json_list(text, paths) -%}
    try(from_json({{ json_text(text, paths) }}, '["varchar"]'))
{%- endmacro %}
