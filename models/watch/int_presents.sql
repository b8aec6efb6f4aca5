-- One row per workload in production. Its present is the day of its latest run, so an old export reads as it did then.
{{ config(materialized='table') }}

with days as (
    select
        workload,
        day,
        sum(runs) as day_runs,
        sum(rooted_runs) as rooted_runs,
        max(late_second) as late_second,
        max(last_second) as last_second
    from {{ ref('int_production_days') }}
    group by workload, day
    -- One wrong clock must not put the present in 2099, and so end every finding.
    qualify (day_runs < {{ var('finding_min_count') }} and day - lag(day) over (partition by workload order by day) > 365) is not true
),

presents as (
    select
        workload,
        min(day) as first_day,
        max(day) as present_day,
        -- The morning's runs may not be like the whole day's. A day is unfinished if it stops well before most days do.
        count(*) > 2 and arg_max(last_second, day) < median(late_second) - 3600 as is_unfinished,
        sum(rooted_runs) > sum(day_runs) / 2 as exports_roots
    from days
    group by workload
)

select workload, first_day, present_day, present_day - is_unfinished::integer as last_whole_day, exports_roots
from presents
order by workload
