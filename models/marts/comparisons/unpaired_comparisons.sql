-- One row per pair of releases, or of designs whose runs have no task, in both orders, and metric.
{{ config(materialized='table') }}

with sides as (
    from {{ ref('int_unpaired_means') }}
    union all by name
    from {{ ref('int_unpaired_percentiles') }}
),

compared as (
    select
        pairs.*,
        metrics.*,
        coalesce(new.runs, 0)::bigint as runs,
        coalesce(old.runs, 0)::bigint as baseline_runs,
        least(coalesce(new.conversations, 0), coalesce(old.conversations, 0)) as fewest_conversations,
        round(old.value, 12) as baseline_value,
        round(new.value, 12) as level_value,
        round(new.value - old.value, 10) + 0 as difference,
        sqrt(old.variance) as spread,
        difference + {{ joint_margin('new.above', 'old.below') }} as largest_rise,
        -difference + {{ joint_margin('new.below', 'old.above') }} as largest_fall,
        -- Welch's standard error and degrees of freedom.
        {%- for side in ['old', 'new'] %}
        if({{ side }}.sample >= 2, {{ side }}.variance / ({{ side }}.sample - 1), null) as {{ side }}_error,
        {%- endfor %}
        sqrt(old_error + new_error) as standard_error,
        least(old.sample, new.sample) - 1 as fewest_degrees,
        coalesce({{ safe_divide(
            'standard_error ** 4', 'old_error ** 2 / (old.sample - 1) + new_error ** 2 / (new.sample - 1)'
        ) }}, fewest_degrees) as degrees,
        -- A small canary that has met no rare failure yet has no spread of its own. So the test also takes the error
        -- that the two would have if they were one population, and uses the larger.
        sqrt(
            old.variance / new.sample + new.variance / old.sample + difference ** 2 / (old.sample + new.sample)
        ) as pooled_error,
        if(standard_error is not null, abs(difference) / greatest(standard_error, pooled_error, 1e-15), null) as t
    from {{ ref('int_unpaired_pairs') }} as pairs
    cross join {{ ref('comparison_metrics') }} as metrics
    left join sides as old on (old.pair_id, old.side, old.metric) = (pairs.pair_id, baseline_side, metrics.metric)
    left join sides as new on (new.pair_id, new.side, new.metric) = (pairs.pair_id, level_side, metrics.metric)
),

intervals as (
    select
        *,
        {{ sample_for_gate('spread', 'baseline_value') }} as conversations_needed,
        fewest_conversations >= conversations_needed as is_enough,
        {{ student_t('floor(degrees + 1e-9)::bigint') }} * standard_error as margin,
        case when percentile is null then difference - margin when is_enough then -largest_fall end + 0 as ci_low,
        case when percentile is null then difference + margin when is_enough then largest_rise end as ci_high,
        -- Wallace's transformation of Student's t to a normal deviate.
        case when t is not null then
            sqrt(fewest_degrees * ln(1 + t ** 2 / fewest_degrees)) * (8 * fewest_degrees + 1) / (8 * fewest_degrees + 3)
        end as z,
        if(z is not null, {{ normal_tails('z') }}, null) as p_value
    from compared
)

select
    workload,
    experiment,
    dimension,
    baseline,
    level,
    metric,
    runs,
    baseline_runs,
    fewest_conversations as conversations,
    baseline_value,
    level_value,
    difference,
    ci_low,
    ci_high,
    {{ verdict('(percentile is not null or p_value <= 0.05)') }} as verdict,
    case
        when not is_enough then null
        when {{ hides_too_much('unit', 'baseline_runs / all_baseline_runs - runs / all_level_runs') }} then null
        when better = 'higher' then greatest(largest_fall, -ci_low) + 0
        else greatest(largest_rise, ci_high)
    end as worst_loss,
    conversations_needed,
    p_value,
    is_successor,
    basis,
    first_day,
    last_day,
    mix_gap,
    caveat
from intervals
order by workload, experiment, dimension, baseline, level, metric
