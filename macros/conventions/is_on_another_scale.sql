{#- An aggregate over scores as text. Of ratings from 1 to 5, only the worst is from 0 to 1, and it would read as the
    best. So where most values are above 1, none is a score. -#}
{% macro is_on_another_scale(text) -%}
    (count(*) filter (try_cast({{ text }} as double) > 1) > count(*) filter (try_cast({{ text }} as double) <= 1))
{%- endmacro %}
