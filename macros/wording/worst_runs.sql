{#- Aggregates to the ids of the five runs that are highest by these figures, worst first. Give it one row a run. -#}
{% macro worst_runs(figures) -%}
    max_by(trace_id, ({% for figure in figures %}coalesce({{ figure }}, 0), {% endfor %}trace_id), 5)
{%- endmacro %}
