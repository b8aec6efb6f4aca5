{#- For a select from runs: a row for each dimension on which a run can be compared without a task, and its level. -#}
{% macro unpaired_levels() -%}
    unnest(['release', 'design']) as dimension, unnest([release, if(task_id is null, design, null)]) as level
{%- endmacro %}
