{#- What names a finding from night to night. `key` tells it from the others of its kind and design.
    It begins with a letter, so that YAML never reads it as a number. -#}
{% macro finding_id(kind, key="''", design='design', experiment='experiment') -%}
    ('f' || left(md5(to_json([{{ kind }}, workload, {{ experiment }}, {{ design }}, coalesce({{ key }}, '')]::varchar[])), 13))
{%- endmacro %}
