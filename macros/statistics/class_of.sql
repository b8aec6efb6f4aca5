{% macro class_of(plan_steps) -%}
    if({{ plan_steps }} >= 3, '3+', {{ plan_steps }}::varchar)
{%- endmacro %}
