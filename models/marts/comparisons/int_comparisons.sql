-- One row per pair of arms, in both orders, and metric: the paired difference, its 95% interval and the verdict.
{{ config(materialized='table') }}

with metrics as (
    select metric, if(better = 'higher', 1, -1) as better, unit = 'share' as is_share, percentile is null as is_mean
    from {{ ref('comparison_metrics') }}
),

differences as (
    select * from {{ ref('int_task_differences') }} where metric in (select metric from metrics where is_mean)
),

means as (
    select
        contrast_id,
        metric,
        count(*) as tasks,
        {{ mean('baseline_value') }} as baseline_value,
        {{ mean('level_value') }} as level_value,
        {{ mean('difference') }} as difference,
        stddev_samp(difference order by task_id) / sqrt(count(*)) as standard_error
    from differences
    group by contrast_id, metric
),

intervals as (
    select
        *,
        {{ student_t('tasks - 1') }} as t,
        difference - t * standard_error as ci_low,
        difference + t * standard_error as ci_high,
        -- What would be found four times in five: 0.8416 is the normal distribution's 80th percentile.
        (t + 0.8416) * nullif(standard_error, 0) as detectable_difference,
        tasks >= 10 as is_bounded
    from means
    union all by name
    -- With too few tasks to have seen the tail, the largest value is no bound on a percentile.
    select * exclude (pooled_value, fraction), pow(fraction, tasks) <= 0.025 as is_bounded
    from {{ ref('int_percentile_differences') }}
),

oriented as (
    select
        contrasts.* replace (if(flip = 1, baseline, level) as baseline, if(flip = 1, level, baseline) as level),
        metrics.*,
        coalesce(tasks, 0) as tasks,
        if(flip = 1, baseline_value, level_value) as baseline_value,
        if(flip = 1, level_value, baseline_value) as design_value,
        -- Adding 0 turns a negative zero into a plain one.
        flip * difference + 0 as difference,
        least(flip * ci_low, flip * ci_high) + 0 as ci_low,
        greatest(flip * ci_low, flip * ci_high) + 0 as ci_high,
        flip * direction as direction,
        detectable_difference,
        is_bounded
    from {{ ref('int_contrasts') }} as contrasts
    cross join metrics
    cross join (values (1), (-1)) as orders (flip)
    left join intervals using (contrast_id, metric)
    left join {{ ref('int_flip_tests') }} using (contrast_id, metric)
    where kind != 'class' or is_mean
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
    case
        when is_confounded then 'confounded'
        when (ci_low > 0 and direction = 1) or (ci_high < 0 and direction = -1)
            then if(direction = better, 'better', 'worse')
        else 'none measurable'
    end as verdict,
    case
        when not is_bounded then null
        -- Tasks that all agree give an interval of no width, yet so few may all have missed a kind that fails.
        when is_share and better = 1 then greatest(-ci_low, 1 - pow(0.025, 1 / nullif(tasks, 0)) * (1 + difference))
        else if(better = 1, -ci_low, ci_high)
    end as worst_loss
from oriented
order by workload, experiment, kind, subject, baseline, level, metric
