-- The detector. One row per rate and day on which an era begins: a stretch of days at one level.
-- A stretch is cut in two where they differ most, if that is beyond chance, and each half is then tried again.
-- The evidence is a likelihood ratio for counts, divided by how much runs and days really vary (quasi-Poisson).
{{ config(materialized='ephemeral') }}
{%- set carried = 'id, day, hits, trials, hits_squared, hits_by_trials, trials_squared, day_variance, evidence_needed' %}

with recursive stretches as (
    select {{ carried }}, min(day) over (partition by id) as first_day, can_change
    from {{ ref('daily_counts') }}
    inner join {{ ref('int_eras_1_noise') }} using (id)

    union all

    select {{ carried }}, if(day >= cut, cut, first_day), can_change
    from (
        select
            *,
            arg_max(day, (round(deviance, 9), day)) filter (deviance >= evidence_needed * (run_dispersion + day_dispersion))
                over (partition by id, first_day) as cut
        from (
            select
                *,
                (old_hits + new_hits) / (old_trials + new_trials) as rate,
                old_hits / old_trials as old_rate,
                new_hits / new_trials as new_rate,
                greatest(old_rate, new_rate) > (1 + {{ var('watch_least_step') }}) * least(old_rate, new_rate) as is_step,
                -- The larger of the two sides, so that a few huge runs are not taken for many large ones.
                greatest(
                    {{ scatter('rate', 'old_') }} / greatest(old_hits, rate * old_trials),
                    {{ scatter('rate', 'new_') }} / greatest(new_hits, rate * new_trials)
                ) as run_dispersion,
                day_variance * (
                    greatest(rate, old_rate) * old_day_trials_squared / old_trials ** 2
                    + greatest(rate, new_rate) * new_day_trials_squared / new_trials ** 2
                ) / (1 / old_trials + 1 / new_trials) as day_dispersion,
                case when is_step then
                    2 * (old_hits * ln(greatest(old_rate / rate, 1e-99)) + new_hits * ln(greatest(new_rate / rate, 1e-99)))
                end as deviance
            from (
                select *, {{ summed_counts('earlier', 'old_') }}, {{ summed_counts('later', 'new_') }}
                from stretches
                where can_change
                window
                    earlier as (partition by id, first_day order by day rows between unbounded preceding and 1 preceding),
                    later as (partition by id, first_day order by day rows between current row and unbounded following)
            )
        )
    )
    where cut is not null
)

select id, first_day, any_value(day_variance) as day_variance
from stretches
group by id, first_day
