-- One row per rate and era, with whether its finding stands in it.
-- A finding begins in an era that is over its threshold, and stands until one is shown to be under it.
{{ config(materialized='ephemeral') }}

{#- How far chance could move an era's rate, if the true one were this (95%). #}
{%- macro margin(level) -%}
    1.96 * sqrt(dispersion * {{ level }} / trials + day_variance * {{ level }} ** 2 * day_trials_squared / trials ** 2)
{%- endmacro %}

with onsets as (
    -- A regression has no set threshold. Its `threshold` is the least rise that matters, over the level before its step.
    select
        *,
        hits / trials as rate,
        lag(rate) over in_order as previous_rate,
        {{ scatter('rate') }} / nullif(hits, 0) as own_dispersion,
        rate_before + greatest(
            threshold, {{ var('regression_rise') }} * if({{ is_share() }}, least(rate_before, 1 - rate_before), rate_before)
        ) as onset_rate,
        measure is not null and rate >= onset_rate and rate > previous_rate and runs_with_hits >= {{ var('finding_min_count') }} as is_onset
    from {{ ref('int_eras') }}
    window in_order as (partition by id order by first_day)
),

limits as (
    select
        *,
        -- A finding with no threshold is about something that should not happen at all.
        if(measure is null, coalesce(threshold, max(rate) over in_order / 10), min(onset_rate) filter (is_onset) over in_order) as upper_limit,
        min(rate_before) filter (is_onset) over in_order as usual_rate,
        -- It would take weeks to show that a rate is back within a quarter of its usual level. So with no set threshold,
        -- it is enough that the rate has surely come half of the way back, and is not surely above its limit.
        greatest(upper_limit, if(measure is null and threshold is not null, null, (coalesce(usual_rate, 0) + previous_rate) / 2)) as sure_limit,
        -- An era with no hits does not show how they cluster.
        greatest(own_dispersion, lag(own_dispersion) over in_order, 0) as dispersion
    from onsets
    window in_order as (partition by id order by first_day)
),

judged as (
    select
        *,
        runs >= {{ var('fixed_min_runs') }}
            and rate + {{ margin('sure_limit') }} < sure_limit
            and rate - {{ margin('upper_limit') }} < upper_limit as is_clear,
        coalesce(hits > 0 and rate >= upper_limit and not is_clear, false) as is_over,
        coalesce(last_value(case when is_over then true when is_clear then false end ignore nulls) over in_order, false) as stands
    from limits
    window in_order as (partition by id order by first_day)
)

select *, stands and not lag(stands, 1, false) over (partition by id order by first_day) as begins
from judged
