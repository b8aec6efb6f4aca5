{#- Aggregates to the ids of the runs that are highest by these figures, worst first. Give it one row a run. -#}
{% macro worst_runs(figures, count=5) -%}
    max_by(trace_id, ({% for figure in figures %}coalesce({{ figure }}, 0), {% endfor %}trace_id), {{ count }})
{%- endmacro %}

{#- A finding's runs. The first five are its examples, and `regression_cases` draws on them all. -#}
{% macro finding_runs(figures) -%}
    {{ worst_runs(figures, 100) }}
{%- endmacro %}
