-- One row per run and thing that can regress, for the days of a regression and the week before its step.
{{ config(materialized='ephemeral') }}

with near_steps as not materialized (
    select *
    from {{ ref('windowed_runs') }} as runs
    semi join (
        select workload, unnest(generate_series(least(since, changed_on - 7), until, interval 1 day))::date as day
        from {{ ref('int_periods') }}
        where kind = 'regression'
    ) as days on runs.workload = days.workload and {{ day_of_run() }} = days.day
    where experiment = 'production'
)

from ({{ run_measures('near_steps') }})
