{#- What `daily_counts` keeps of a day's rows of runs, hits and trials, each of which stands for `alike_runs` equal parts.
    With `of_sums`, the rows already have these columns. -#}
{% macro daily_sums(of_sums=false) -%}
    sum(runs)::bigint as runs,
    sum({{ 'runs_with_hits' if of_sums else 'least(runs, ceil(runs * hits / trials))' }})::bigint as runs_with_hits,
    {#- Single precision, so that a sum is the same in whatever order its rows come. #}
    {%- for name, value in {
        'hits': 'hits', 'trials': 'trials', 'cost_usd': 'cost_usd', 'risk_runs': 'risk_runs',
        'hits_squared': 'hits * if(runs = 1, hits, trials) / alike_runs',
        'hits_by_trials': 'hits * trials / alike_runs',
        'trials_squared': 'trials ** 2 / alike_runs',
    }.items() %}
    sum({{ name if of_sums else value }})::float::double as {{ name }}{{ ',' if not loop.last }}
    {%- endfor %}
{%- endmacro %}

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
