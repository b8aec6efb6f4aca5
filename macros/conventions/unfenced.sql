{#- Models often put the JSON that they were asked for in a Markdown code fence. -#}
{% macro unfenced(text) -%}
    regexp_replace({{ text }}, '^\s*```\w*|```\s*$', '', 'g')
{%- endmacro %}
