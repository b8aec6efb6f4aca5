{#- What names a finding from night to night. `key` tells it from the others of its kind and design. -#}
{% macro finding_id(kind, key="''", design='design', experiment='experiment') -%}
    left(md5(to_json([{{ kind }}, workload, {{ experiment }}, {{ design }}, coalesce({{ key }}, '')]::varchar[])), 10)
{%- endmacro %}
