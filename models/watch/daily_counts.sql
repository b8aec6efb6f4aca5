-- One row per possible finding and UTC day of production. Each finding gives its rows in its YAML, under `meta.watch`.
{{ config(materialized='table') }}

{#- `counts` are rows of runs. `day_sums` are rows that the macro `daily_sums` has added up. #}
{%- macro given_as(key) %}
    {%- for model in model_names if model.startswith('finding_') and key in meta_of(model).get('watch', {}) %}
    {%- set watch = meta_of(model).watch %}
    union all by name
    select '{{ model.removeprefix('finding_') }}' as kind, ({{ render(watch.get('threshold', 'null')) }})::double as threshold, *
    from (
        {{ render(watch[key]) }}
    )
    {%- endfor %}
{%- endmacro %}

with given as (
    -- No row, but every column, so that a finding need give only what it has.
    select
        {%- for name in ['kind', 'workload', 'design', 'subject', 'measure'] %}
        null::varchar as {{ name }},
        {%- endfor %}
        {%- for name in ['hits', 'trials', 'runs', 'effective_runs', 'sampling_weight', 'cost_usd', 'risk_runs', 'threshold', 'own_threshold'] %}
        null::double as {{ name }},
        {%- endfor %}
        null::date as day,
        null::boolean as has_root
    where false
    {{ given_as('counts') }}
),

weighed as (
    select
        * replace (hits * {{ weight() }} as hits, trials * {{ weight() }} as trials, coalesce(runs, trials) as runs),
        -- A row of several runs does not say how they differ. The worst is assumed: each is all hits, or none.
        greatest(1, coalesce(effective_runs, runs, trials)) as alike_runs
    from given
    where hits >= 0 and trials > 0
),

day_sums as (
    select kind, workload, design, subject, measure, day, has_root, {{ daily_sums() }}, max(coalesce(own_threshold, threshold)) as threshold
    from weighed
    group by all
    {{ given_as('day_sums') }}
),

summed as (
    select kind, workload, design, nullif(subject, '') as subject, measure, day::date as day, {{ daily_sums(of_sums=true) }}, max(threshold) as threshold
    from day_sums
    inner join {{ ref('int_presents') }} using (workload)
    -- A run whose root has not arrived may lack its other spans too.
    where day <= last_whole_day and (has_root is not false or not exports_roots)
    group by all
)

select {{ finding_id('kind', "concat_ws(' ', measure, subject)", experiment="'production'") }} as id, *
from summed
order by workload, kind, design, measure, subject, day
