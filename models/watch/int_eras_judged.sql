-- One row per rate and era, with whether its finding stands in it.
-- A finding begins in an era that is over its threshold, and stands until one is shown to be under it.
{{ config(materialized='ephemeral') }}
{%- set with_set_threshold = [] %}
{%- for model in model_names if 'threshold' in meta_of(model).get('watch', {}) %}
{%- do with_set_threshold.append(model.removeprefix('finding_')) %}
{%- endfor %}

{#- How far chance could move an era's rate, if the true one were this (95%). #}
{%- macro margin(level) -%}
    1.96 * sqrt(dispersion * {{ level }} / trials + day_variance * {{ level }} ** 2 * day_trials_squared / trials ** 2)
{%- endmacro %}

with eras as (
    select
        * exclude (rate_before),
        hits / trials as rate,
        lag(rate) over in_order as previous_rate,
        -- A fix that has held for a week is the usual level, though the weeks before the step hold worse days too.
        -- A shorter dip, such as a holiday's, is not.
        case
            when own.rate_before is null or first_day - lag(first_day) over in_order < {{ var('watch_min_days') }} then own.rate_before
            else least(own.rate_before, round(previous_rate, 12))
        end as rate_before
    from {{ ref('int_eras') }} as own
    window in_order as (partition by id order by first_day)
),

onsets as (
    -- A regression has no set threshold. Its `threshold` is the least rise that matters, over the level before its step.
    select
        *,
        {{ scatter('rate') }} / nullif(hits, 0) as own_dispersion,
        rate_before + greatest(
            threshold, {{ var('regression_rise') }} * if({{ is_share() }}, least(rate_before, 1 - rate_before), rate_before)
        ) as onset_rate,
        measure is not null and rate >= onset_rate and rate > previous_rate and runs_with_hits >= {{ var('finding_min_count') }} as is_onset
    from eras
),

limits as (
    select
        *,
        -- A finding with no threshold is about something that should not happen at all.
        if(measure is null, coalesce(threshold, max(rate) over in_order / 10), min(onset_rate) filter (is_onset) over in_order) as upper_limit,
        min(rate_before) filter (is_onset) over in_order as usual_rate,
        measure is null and threshold is not null and list_contains({{ with_set_threshold | literal }}::varchar[], kind) is not false as has_set_threshold,
        -- It would take weeks to show that a rate is back within a quarter of its usual level. So with no set threshold,
        -- it is enough that the rate has surely come half of the way back, and is not surely above its limit.
        greatest(upper_limit, if(has_set_threshold, null, (coalesce(usual_rate, 0) + previous_rate) / 2)) as sure_limit,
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
            and (rate - {{ margin('upper_limit') }} < upper_limit or runs_with_hits < {{ var('finding_min_count') }}) as is_clear,
        coalesce(hits > 0 and rate >= upper_limit and not is_clear, false) as is_over,
        coalesce(last_value(case when is_over then true when is_clear then false end ignore nulls) over in_order, false) as stands
    from limits
    window in_order as (partition by id order by first_day)
)

select *, stands and not lag(stands, 1, false) over (partition by id order by first_day) as begins
from judged
