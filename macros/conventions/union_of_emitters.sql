{#- The rows of every model named PREFIX__SOMETHING, a project's own too. Each gives only the columns that it knows. -#}
{% macro union_of_emitters(prefix) -%}
    {%- for model in model_names if model.startswith(prefix ~ '__') %}
    {{ 'union all by name ' if not loop.first }}select * from {{ ref(model) }}
    {%- endfor %}
{%- endmacro %}
