-- One row per rate that is a finding or once was. Its period is the latest stretch of days in which it stood at one level.
{{ config(materialized='table') }}
{%- set rise = 1 + var('worse_rise') %}

with eras as (
    select
        *,
        max(first_day) filter (begins) over whole as began_on,
        max(first_day) filter (is_over) over whole as since,
        max(last_day) filter (stands) over whole as until,
        first_day >= since and last_day <= until as is_in_period
    from {{ ref('int_eras_judged') }}
    inner join (select workload, present_day from {{ ref('int_presents') }}) using (workload)
    window whole as (partition by id)
    qualify since is not null
),

periods as (
    select
        id, kind, workload, design, subject, measure, since, until,
        count(*) > 1 as has_changed,
        min(first_hit_day) filter (first_day >= began_on) as first_seen,
        max(last_hit_day) filter (is_in_period) as last_seen,
        min(first_day) as first_counted_day,
        max(last_day) as last_counted_day,
        min(first_day) filter (first_day > until) as fixed_on,
        any_value(began_on) > min(first_day) as began_with_step,
        {%- for column in ['runs', 'hits', 'trials', 'trials_squared', 'cost_usd', 'risk_runs'] %}
        fsum({{ column }} order by first_day) filter (is_in_period) as period_{{ column }},
        {%- endfor %}
        period_hits / period_trials as present_rate,
        any_value(usual_rate) filter (first_day = since) as usual_rate,
        coalesce(
            present_rate >= {{ rise }} * arg_max(rate, first_day) filter (first_day <= present_day - {{ var('news_days') }}), false
        ) as has_risen,
        max(first_day) filter (first_day = began_on or (is_over and rate >= {{ rise }} * previous_rate)) as jumped_on,
        if(has_risen and jumped_on <= any_value(present_day) - {{ var('news_days') }}, since, jumped_on) as changed_on,
        list({first_day: first_day, rate: rate} order by first_day) as levels,
        sum(runs) filter (first_day > until) as later_runs,
        fsum(coalesce(cost_usd, if(hits = 0, 0, null)) order by first_day) filter (first_day > until) as later_cost_usd
    from eras
    group by id, kind, workload, design, subject, measure, since, until
),

payers as (
    select id, sum(runs) as design_runs, {{ total('spend_usd') }}::double as design_spend_usd
    from periods
    inner join (
        select workload, design, day, runs, null as spend_usd from {{ ref('int_production_days') }}
        union all
        select workload, design, day, null, cost_usd from {{ ref('daily_spend') }} where experiment = 'production'
    ) as days
        on periods.workload = days.workload and coalesce(periods.design = days.design, true) and day between since and until
    group by id
)

select
    id, kind, workload, design, subject, measure,
    has_changed, first_seen, last_seen, first_counted_day, last_counted_day, since, until, changed_on, fixed_on, began_with_step, has_risen,
    period_runs::bigint as runs,
    round(period_trials ** 2 / period_trials_squared, 3) as effective_runs,
    period_hits as hits,
    period_trials as trials,
    present_rate as rate,
    usual_rate,
    coalesce(usual_rate, [level.rate for level in levels if level.first_day < changed_on][-1]) as earlier_rate,
    levels,
    -- Only what is beyond the usual is a regression's doing.
    greatest(0, 1 - coalesce(usual_rate, 0) / present_rate) as excess_share,
    excess_share * period_cost_usd as cost_usd,
    round(excess_share * period_risk_runs) as risk_runs,
    later_runs * period_cost_usd / period_runs - later_cost_usd as saved_usd,
    design_runs,
    design_spend_usd
from periods
left join payers using (id)
order by id
