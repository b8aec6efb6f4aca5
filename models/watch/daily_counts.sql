-- One row per possible finding and UTC day of production. Each finding gives its rows in its YAML, under `meta.watch`.
{{ config(materialized='table') }}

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
    {%- for model in model_names if model.startswith('finding_') and 'watch' in meta_of(model) %}
    {%- set watch = meta_of(model).watch %}
    union all by name
    select '{{ model.removeprefix('finding_') }}' as kind, ({{ render(watch.get('threshold', 'null')) }})::double as threshold, *
    from (
        {{ render(watch.counts) }}
    )
    {%- endfor %}
),

weighed as (
    select
        * replace (hits * {{ weight() }} as hits, trials * {{ weight() }} as trials, coalesce(runs, trials) as runs),
        -- A row of several runs does not say how they differ. The worst is assumed: each is all hits, or none.
        greatest(1, coalesce(effective_runs, runs, trials)) as alike_runs
    from given
    inner join {{ ref('int_presents') }} using (workload)
    -- A run whose root has not arrived may lack its other spans too.
    where hits >= 0 and trials > 0 and day <= last_whole_day and (has_root is not false or not exports_roots)
),

summed as (
    select
        kind,
        workload,
        design,
        nullif(subject, '') as subject,
        measure,
        day::date as day,
        sum(runs)::bigint as runs,
        sum(least(runs, ceil(runs * hits / trials)))::bigint as runs_with_hits,
        {#- Single precision, so that a sum is the same in whatever order its rows come. #}
        {%- for name, value in {
            'hits': 'hits', 'trials': 'trials', 'cost_usd': 'cost_usd', 'risk_runs': 'risk_runs',
            'hits_squared': 'hits * if(runs = 1, hits, trials) / alike_runs',
            'hits_by_trials': 'hits * trials / alike_runs',
            'trials_squared': 'trials ** 2 / alike_runs',
        }.items() %}
        sum({{ value }})::float::double as {{ name }},
        {%- endfor %}
        max(coalesce(own_threshold, threshold)) as threshold
    from weighed
    group by all
)

select {{ finding_id('kind', "concat_ws(' ', measure, subject)", experiment="'production'") }} as id, *
from summed
order by workload, kind, design, measure, subject, day
