-- One row per workload and day on which production spent far more than earlier days led one to expect.
-- Days like it are the weekdays before a weekday, and the weekend days before a weekend day.
{{ config(materialized='table') }}

with spend as (
    select workload, day, sum(cost_usd)::double as cost_usd
    from {{ ref('daily_spend') }}
    where experiment = 'production'
    group by workload, day
    having sum(cost_usd) > 0
),

traffic as (
    select
        workload,
        {{ utc_day('epoch_ns(started_at)') }} as day,
        count(*) as runs,
        -- How far a day's total moves by chance alone, when its runs come independently.
        round(sqrt(sum(cost_usd::double ** 2)), 9) as chance_usd
    from {{ ref('windowed_runs') }}
    where experiment = 'production'
    group by all
),

days as (
    select
        *,
        row_number() over (partition by workload order by day) - 1 as earlier_days,
        list(day) over last_week as like_days,
        -- The upper median, as the first day of an export is often a part of one.
        -quantile_disc(-cost_usd, 0.5) over last_week as usual_usd,
        -quantile_disc(-runs, 0.5) over last_week as usual_runs,
        -- A job that runs every Monday is expected on a Monday.
        greatest(usual_usd, min(cost_usd) over same_weekday) as expected_usd,
        greatest(
            quantile_cont(chance_usd, 0.8) over last_ten,
            (quantile_cont(cost_usd, 0.8) over last_ten - quantile_cont(cost_usd, 0.2) over last_ten) / 1.7
        ) as noise_usd,
        max(cost_usd) over (partition by workload order by day rows between 14 preceding and 1 preceding) as highest_usd
    from spend
    left join traffic using (workload, day)
    window
        alike as (partition by workload, isodow(day) > 5 order by day),
        last_week as (alike range between interval 8 days preceding and interval 1 day preceding),
        last_ten as (alike rows between 10 preceding and 1 preceding),
        same_weekday as (partition by workload, isodow(day) order by day rows between 2 preceding and 1 preceding)
),

judged as (
    select
        *,
        earlier_days >= {{ var('spend_min_days') }} and len(like_days) >= 2
            and cost_usd >= {{ var('spend_change_ratio') }} * expected_usd
            and cost_usd - expected_usd > 6 * noise_usd
            -- Costs have a long tail, so a few dear runs make a change only if they dwarf every recent day.
            and (cost_usd - expected_usd > 2 * chance_usd or cost_usd > 5 * highest_usd) as is_high
    from days
)

select workload, day, cost_usd, expected_usd, runs, usual_runs, like_days
from judged
-- A rise that lasts is one change, dated by its first day.
qualify is_high and lag(is_high) over (partition by workload order by day) is not true
order by workload, day
