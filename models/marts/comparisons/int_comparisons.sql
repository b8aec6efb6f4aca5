-- One row per pair of arms, in both orders, and metric: the paired difference, its 95% interval and the verdict.
{{ config(materialized='table') }}

with intervals as (
    from {{ ref('int_mean_differences') }}
    union all by name
    from {{ ref('int_percentile_differences') }}
),

oriented as (
    select
        contrasts.* replace (if(flip = 1, baseline, level) as baseline, if(flip = 1, level, baseline) as level),
        metrics.*,
        coalesce(tasks, 0) as tasks,
        greatest(0, flip * unmeasured)::bigint as unmeasured_tasks,
        if(flip = 1, baseline_value, level_value) as baseline_value,
        if(flip = 1, level_value, baseline_value) as design_value,
        if(flip = 1, baseline_spread, level_spread) as spread,
        -- Adding 0 turns a negative zero into a plain one.
        flip * difference + 0 as difference,
        least(flip * ci_low, flip * ci_high) + 0 as ci_low,
        greatest(flip * ci_low, flip * ci_high) + 0 as ci_high,
        flip * direction as direction,
        if(tasks > 0, coalesce(p_value, 1), null) as p_value,
        detectable_difference,
        if((flip = 1) = (better = 'lower'), largest_rise, largest_fall) as largest_loss
    from {{ ref('int_contrasts') }} as contrasts
    cross join {{ ref('comparison_metrics') }} as metrics
    cross join (values (1), (-1)) as orders (flip)
    left join intervals using (contrast_id, metric)
    left join {{ ref('int_flip_tests') }} using (contrast_id, metric)
    where kind != 'class' or percentile is null
)

select
    workload,
    experiment,
    kind,
    subject,
    baseline,
    level,
    metric,
    tasks,
    baseline_value,
    design_value,
    difference,
    ci_low,
    ci_high,
    detectable_difference,
    if(is_confounded, 'confounded', {{ verdict('p_value <= 0.05 and direction = sign(difference)') }}) as verdict,
    p_value,
    unmeasured_tasks,
    {{ sample_for_gate('spread', 'baseline_value') }} as tasks_needed,
    case
        when tasks < tasks_needed then null
        when {{ hides_too_much('unit', 'unmeasured_tasks / tasks') }} then null
        else greatest(largest_loss, if(better = 'higher', -ci_low, ci_high)) + 0
    end as worst_loss
from oriented
order by workload, experiment, kind, subject, baseline, level, metric
