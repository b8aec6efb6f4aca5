-- One row per design and kind of flag: how often it changed an outcome, and its worth beside its stage's cost.
{{ config(materialized='table') }}

with runs as (
    select trace_id, workload, experiment, design, started_at from {{ ref('windowed_runs') }}
),

tallies as (
    select
        workload,
        experiment,
        design,
        kind,
        count(*) filter (is_raised) as raised,
        count(effect) as changed,
        count(*) filter (verdict = 'false_positive') as false_positives,
        -- Unknown only when flags changed something and none of them says what that was worth.
        count(effect) = 0 or count(gross_value) filter (effect is not null) > 0 as is_valued,
        coalesce(sum(gross_value) filter (verdict is distinct from 'false_positive'), 0) as value,
        coalesce(sum(gross_value), 0) as gross_value,
        count(*) filter (is_raised and gross_value is null) as unvalued,
        count(*) filter (is_raised and verdict is null) as unlabelled,
        count(*) filter (verdict = 'true_positive') as true_positives,
        nullif(count(*) filter (verdict = 'missed'), 0) as missed,
        mode(raised_by order by raised_by) as stage
    from {{ ref('flags') }}
    inner join runs using (trace_id)
    group by workload, experiment, design, kind
),

moments as (
    -- The first and last percent are left out and allowed for, so that one wrong timestamp cannot stretch the period.
    select workload, experiment, design, count(*) as runs, quantile_cont(epoch(started_at), [0.01, 0.99]) as bounds
    from runs
    semi join tallies using (workload, experiment, design)
    group by workload, experiment, design
),

periods as (
    select
        *,
        round((bounds[2] - bounds[1]) / 0.98 / 86400, 6) as days,
        if(days >= {{ var('min_days_to_annualise') }}, 365 / days, null) as periods_per_year
    from moments
)

select
    workload,
    experiment,
    design,
    kind,
    raised,
    changed,
    false_positives,
    if(is_valued, tallies.value, null) as value,
    if(is_valued, tallies.gross_value, null) as gross_value,
    {{ safe_divide('changed', 'raised') }} as change_rate,
    unvalued,
    unlabelled,
    missed,
    true_positives / (true_positives + missed) as recall,
    stage,
    periods.runs,
    periods.days,
    if(is_valued, tallies.value, null) * periods_per_year as value_per_year,
    stages.cost_per_run_usd * periods.runs * periods_per_year as stage_cost_per_year_usd
from tallies
inner join periods using (workload, experiment, design)
left join {{ ref('stage_summary') }} as stages using (workload, experiment, design, stage)
order by workload, experiment, design, kind
