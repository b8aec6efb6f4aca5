-- One row per workload in production that has a week of history: its last whole day, beside the usual for such a day.
-- Days like a weekday are the weekdays of the two weeks before it, and days like a weekend day are those weekends.
{{ config(materialized='table') }}
{%- set figures = ['runs', 'failure_rate', 'latency_p95', 'cost_usd'] %}

with days as (
    select
        workload,
        {{ day_of_run() }} as day,
        count(*) as runs,
        {{ weighted_rate('not succeeded', "has_root and outcome is distinct from 'paused'") }} as failure_rate,
        {{ weighted_percentile('wall_seconds', 0.95) }} as latency_p95,
        sum(cost_usd)::double as cost_usd,
        count(*) - count(cost_usd) as unpriced_runs
    from {{ ref('windowed_runs') }} as runs
    inner join {{ ref('int_presents') }} using (workload)
    where experiment = 'production' and last_whole_day - first_day >= {{ var('watch_min_days') }}
        and day between last_whole_day - 14 and last_whole_day
    group by workload, day
)

select
    *,
    {%- for figure in figures %}
    median({{ figure }}) over like_days as usual_{{ figure }}{{ ',' if not loop.last }}
    {%- endfor %}
from days
window like_days as (partition by workload, isodow(day) > 5 order by day rows between unbounded preceding and 1 preceding)
qualify day = max(day) over (partition by workload)
order by workload
