-- One row per contrast and metric that is a mean, with Student's interval and the bounds that a gate needs.
{{ config(materialized='ephemeral') }}

with samples as (
    select
        contrast_id,
        metric,
        count(difference) as tasks,
        sum(unmeasured) as unmeasured,
        {{ mean('baseline_value') }} as baseline_value,
        {{ mean('level_value') }} as level_value,
        {{ mean('difference') }} as difference,
        -- In a fixed order, so that the sums of floats are the same on every build.
        list(difference order by task_id) filter (difference is not null) as differences,
        {%- for side in ['baseline', 'level'] %}
        stddev_pop({{ side }}_value order by task_id) as {{ side }}_spread{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ ref('int_task_differences') }}
    inner join {{ ref('comparison_metrics') }} using (metric)
    where percentile is null
    group by contrast_id, metric
),

both_ways as (
    select
        contrast_id,
        metric,
        sign,
        tasks as sample,
        sign * difference as mean,
        list_var_pop(differences) as variance,
        sign * list_avg([(one - difference) ** 3 for one in differences]) as third_moment,
        if(sign = 1, list_max(differences), -list_min(differences)) as largest,
        if(unit = 'share', 1, null) as ceiling,
        -- The tasks on which the arm that would be the loser has no figure.
        greatest(0, sign * if(better = 'lower', 1, -1) * unmeasured) as unknowns
    from samples
    inner join {{ ref('comparison_metrics') }} using (metric)
    cross join (values (1), (-1)) as signs (sign)
    where tasks > 0
),

bounds as (
    select
        contrast_id,
        metric,
        any_value(bound) filter (sign = 1) as largest_rise,
        any_value(bound) filter (sign = -1) as largest_fall
    from ({{ bound_of_mean('both_ways') }})
    group by contrast_id, metric
),

errors as (
    select *, {{ student_t('tasks - 1') }} as t, list_stddev_samp(differences) / sqrt(tasks) as standard_error
    from samples
)

select
    contrast_id,
    metric,
    tasks,
    unmeasured,
    baseline_value,
    level_value,
    baseline_spread,
    level_spread,
    difference,
    difference - t * standard_error as ci_low,
    difference + t * standard_error as ci_high,
    -- What would be found four times in five: 0.8416 is the normal distribution's 80th percentile.
    (t + 0.8416) * nullif(standard_error, 0) as detectable_difference,
    largest_rise,
    largest_fall
from errors
left join bounds using (contrast_id, metric)
