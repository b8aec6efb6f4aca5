-- One row per rate that is a finding or once was. Its period is the latest era in which it was over its threshold.
{{ config(materialized='table') }}
{%- set rise = 1 + var('worse_rise') %}

with eras as (
    select
        *,
        max(first_day) filter (begins) over whole as began_on,
        max(first_day) filter (is_over) over whole as since,
        present_day - {{ var('news_days') }} as week_ago
    from {{ ref('int_eras_judged') }}
    inner join (select workload, present_day from {{ ref('int_presents') }}) using (workload)
    window whole as (partition by id)
),

histories as (
    select
        id,
        count(*) > 1 as has_changed,
        min(first_hit_day) filter (first_day >= began_on) as first_seen,
        min(first_day) as first_counted_day,
        max(last_day) as last_counted_day,
        max(first_day) filter (first_day = began_on or (is_over and rate >= {{ rise }} * previous_rate)) as jumped_on,
        arg_max(rate, first_day) filter (first_day <= week_ago) as week_old_rate,
        list({first_day: first_day, rate: rate} order by first_day) as levels,
        not arg_max(stands, first_day) as is_fixed,
        min(first_day) filter (first_day > since) as fell_on,
        arg_max(rate, first_day) as latest_rate,
        sum(runs) filter (first_day > since) as later_runs,
        fsum(coalesce(cost_usd, if(hits = 0, 0, null)) order by first_day) filter (first_day > since) as later_cost_usd
    from eras
    group by id
),

periods as (
    select
        *,
        last_day as until,
        coalesce(rate >= {{ rise }} * week_old_rate and fell_on is null, false) as has_risen,
        if(has_risen and jumped_on <= week_ago, since, jumped_on) as changed_on,
        -- Only what is beyond the usual is a regression's doing.
        greatest(0, 1 - coalesce(usual_rate, 0) / rate) as excess_share
    from eras
    inner join histories using (id)
    where first_day = since
),

payers as (
    select
        id,
        {%- for prefix, days in [('design', 'day <= until'), ('later_design', 'day > until')] %}
        sum(days.runs) filter ({{ days }}) as {{ prefix }}_runs,
        ({{ total('spend_usd') }} filter ({{ days }}))::double as {{ prefix }}_spend_usd,
        {%- endfor %}
    from periods
    inner join (
        select workload, design, day, runs, null as spend_usd from {{ ref('int_production_days') }}
        union all
        select workload, design, day, null, cost_usd from {{ ref('daily_spend') }} where experiment = 'production'
    ) as days
        on periods.workload = days.workload and coalesce(periods.design = days.design, true) and day between since and last_counted_day
    group by id
)

select
    id, kind, workload, design, subject, measure,
    has_changed, has_risen, first_seen, first_counted_day, last_counted_day, since, until, changed_on, fell_on,
    last_hit_day as last_seen,
    if(is_fixed, fell_on, null) as fixed_on,
    began_on > first_counted_day as began_with_step,
    runs,
    round(trials ** 2 / trials_squared, 3) as effective_runs,
    rate,
    usual_rate,
    latest_rate,
    coalesce(usual_rate, [level.rate for level in levels if level.first_day < changed_on][-1]) as earlier_rate,
    levels,
    excess_share * cost_usd as cost_usd,
    round(excess_share * risk_runs) as risk_runs,
    if(is_fixed, later_runs * cost_usd / runs - later_cost_usd, null) as saved_usd,
    round(later_design_runs * design_spend_usd / design_runs - later_design_spend_usd, 9) as fall_in_spend_usd,
    design_runs,
    design_spend_usd
from periods
left join payers using (id)
order by id
