-- One row per rate and era, with its sums, and with the rate of the weeks before it.
{{ config(materialized='table') }}

with days as (
    select
        counts.*,
        first_day,
        day_variance,
        sum(hits) over weeks_before / sum(trials) over weeks_before as rate_before,
        day - min(day) over (partition by counts.id) as earlier_days
    from {{ ref('daily_counts') }} as counts
    asof inner join {{ ref('int_eras_2_cuts') }} as cuts on counts.id = cuts.id and day >= first_day
    window weeks_before as (
        partition by counts.id order by day rows between {{ var('regression_usual_days') }} preceding and 1 preceding
    )
)

select
    id,
    kind,
    workload,
    design,
    subject,
    measure,
    first_day,
    max(day) as last_day,
    min(day) filter (hits > 0) as first_hit_day,
    max(day) filter (hits > 0) as last_hit_day,
    sum(runs)::bigint as runs,
    sum(runs_with_hits)::bigint as runs_with_hits,
    {{ summed_counts() }},
    fsum(cost_usd order by day) as cost_usd,
    fsum(risk_runs order by day) as risk_runs,
    arg_max(threshold, day) as threshold,
    any_value(day_variance) as day_variance,
    if(min(earlier_days) >= {{ var('watch_min_days') }}, round(arg_min(rate_before, day), 12), null) as rate_before
from days
group by id, kind, workload, design, subject, measure, first_day
order by id, first_day
