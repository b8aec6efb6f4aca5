{#- A value that is equal for two JSON objects that differ only in their spaces or the order of their keys. -#}
{% macro canonical_json(text) -%}
    coalesce(list_sort(map_entries(try(from_json({{ text }}, '"map(varchar, json)"'))))::varchar, {{ text }})
{%- endmacro %}
