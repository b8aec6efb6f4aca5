{#- A finding's figure and stake, and the query that returns them. Both are written from the same expressions over one
    mart, so they cannot disagree. `also` is what else the query shows. -#}
{% macro finding_figures(mart, figures, also, condition='design = $design') -%}
    {%- set columns = [] %}
    {%- for name, expression in figures.items() %}
    {%- do columns.append(name if name == expression else expression ~ ' as ' ~ name) %}
    ({{ expression }})::double as {{ name }},
    {%- endfor %}
    {{ finding_query(mart, (columns + [also]) | join(', '), condition) }} as query
{%- endmacro %}
