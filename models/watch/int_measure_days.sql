-- One row per workload of production, UTC day and thing that can regress, with runs that lack their root apart.
-- These are most of `daily_counts`' rows, so a night adds only its own.
{{ config(materialized='table', scope='day') }}

with production as not materialized (
    select * from {{ ref('windowed_runs') }} where experiment = 'production'
),

measures as (
    {{ run_measures('production') }}
),

limits as (
    -- One run that hangs for a day must neither raise an alarm nor hide the next one.
    select day, hash(workload, measure, subject) as series_key, 10 * quantile_disc(hits / trials, 0.9) as limit_per_trial
    from measures
    where hits > 0 and not {{ is_share() }}
    group by day, series_key
),

counts as (
    select
        workload, measures.day, measure, subject, has_root, 1 as runs, 1 as alike_runs,
        least(measures.hits, measures.trials * limit_per_trial) * {{ weight() }} as hits,
        measures.trials * {{ weight() }} as trials,
        if(measure = 'cost_per_run', measures.hits, null) as cost_usd,
        case measure when 'cost_per_run' then null when 'score' then measures.hits else sign(measures.hits) end as risk_runs
    from measures
    left join limits on limits.day = measures.day and series_key = hash(workload, measure, subject)
)

select workload, day, measure, subject, has_root, {{ daily_sums() }}
from counts
group by all
order by workload, day, measure, subject, has_root
