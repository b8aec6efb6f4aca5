{#- The steps of a plan that is written as a numbered list. Indented lines are parts of a step. -#}
{% macro numbered_lines(text) -%}
    regexp_extract_all({{ text }}, '(?m)^ ?(?:\*\*)?(?:Step )?\d+[.):](?:\*\*)?\s+(.+?)\s*$', 1)
{%- endmacro %}
