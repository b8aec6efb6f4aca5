-- One row per rate that could be a finding, with how much its days differ beyond what their runs explain.
-- That is measured between one day and the next, so that a lasting step is only one of many differences.
{{ config(materialized='ephemeral') }}

with pairs as (
    select
        id,
        workload,
        day,
        threshold,
        hits / trials as rate,
        {{ scatter('rate') }} as scatter,
        nullif(hits + lag(hits) over in_order, 0) as pair_hits,
        pair_hits / (trials + lag(trials) over in_order) as pair_rate,
        -- Both are relative to the rate, and for one day of the two.
        (rate - lag(rate) over in_order) / pair_rate / sqrt(2) as shift,
        (scatter + lag(scatter) over in_order) / pair_hits * (1 / trials + 1 / lag(trials) over in_order) / pair_rate / 2 as chance_variance
    from {{ ref('daily_counts') }}
    window in_order as (partition by id order by day)
),

judged as (
    select
        *,
        coalesce(shift / sqrt(chance_variance + 1e-9), 0) as z,
        -- A shift that stands out is a step, and no noise, unless the same weekday had one like it a week before or after.
        abs(z) > greatest(3, 4.5 * median(abs(z)) over (partition by id)) and abs(z) > 2.5 * greatest(
            0,
            sign(z) * max(z) over (in_order range between interval 7 days preceding and interval 7 days preceding),
            sign(z) * max(z) over (in_order range between interval 7 days following and interval 7 days following)
        ) as is_step,
        -- Two days of few runs say little.
        1 / (chance_variance + median(coalesce(shift, 0) ** 2) over (partition by id) + 1e-9) ** 2 as precision
    from pairs
    window in_order as (partition by id order by day)
)

select
    id,
    round(greatest(
        0, fsum(precision * (shift ** 2 - chance_variance) order by day) filter (not is_step) / fsum(precision order by day) filter (not is_step)
    ), 9) as day_variance,
    max(day) - min(day) >= {{ var('watch_min_days') }} as can_change,
    -- The more rates a workload has, the likelier it is that chance moves one of them.
    {{ var('watch_evidence') }} + 2 * ln(count(*) over (partition by workload)) as evidence_needed
from judged
group by id, workload
having max(rate) > 0 and bool_or(rate >= threshold) is not false
