{#- The columns of `daily_counts` that say what a rate is, and how far chance moves it. They add up over days. -#}
{% macro summed_counts(window=none, prefix='') -%}
    {%- for column in ['hits', 'trials', 'hits_squared', 'hits_by_trials', 'trials_squared'] %}
    {%- if window %}
    sum({{ column }}) over {{ window }} as {{ prefix }}{{ column }},
    {%- else %}
    fsum({{ column }} order by day) as {{ column }},
    {%- endif %}
    {%- endfor %}
    {%- if window %}
    sum(trials ** 2) over {{ window }} as {{ prefix }}day_trials_squared
    {%- else %}
    fsum(trials ** 2 order by day) as day_trials_squared
    {%- endif %}
{%- endmacro %}

{#- The sum, over runs, of the squared distance between a run's hits and those that this rate would give it. -#}
{% macro scatter(rate, prefix='') -%}
    greatest(0, {{ prefix }}hits_squared - 2 * {{ rate }} * {{ prefix }}hits_by_trials + {{ rate }} ** 2 * {{ prefix }}trials_squared)
{%- endmacro %}
