{#- A finding's `counts`, with one row per run of production, or per run and subject. `joins` follows `windowed_runs`,
    which is named `runs`. `threshold` is for one that differs by subject. -#}
{% macro counts_by_run(hits, trials='1', subject='null', cost_usd='null', risk_runs='null', joins='', threshold='null') -%}
    select
        runs.workload,
        runs.design,
        {{ day_of_run() }} as day,
        ({{ subject }})::varchar as subject,
        ({{ hits }})::double as hits,
        ({{ trials }})::double as trials,
        ({{ cost_usd }})::double as cost_usd,
        ({{ risk_runs }})::double as risk_runs,
        ({{ threshold }})::double as own_threshold,
        1 as runs,
        runs.sampling_weight,
        runs.has_root
    from {{ ref('windowed_runs') }} as runs
    {{ joins }}
    where runs.experiment = 'production'
{%- endmacro %}
