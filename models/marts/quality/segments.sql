-- One row per design and value of an attribute, model or class whose runs fail far more, or take far longer, beyond chance.
-- Each is tested on the runs that no stronger candidate holds, so a tenant's plan and region are not blamed along with it.
{{ config(materialized='table') }}
{%- set design = 'workload, experiment, design, metric' %}

with candidates as materialized (
    select * from {{ ref('int_segment_candidates') }}
),

placed as (
    select {{ design }}, trace_id, unit, amounts.sampling_weight, amounts.amount,
        min(place) filter ({{ segment_value('key') }} = value) as first_place
    from {{ ref('int_segment_runs') }} as amounts
    inner join candidates using ({{ design }})
    inner join (select * exclude (workload, experiment, design) from {{ ref('windowed_runs') }}) as runs using (trace_id)
    group by all
),

centred as (
    select
        {{ design }}, place, unit, sampling_weight as weight, amount,
        (first_place is not distinct from place)::integer as is_member,
        weight * (is_member - sum(weight * is_member) over tested / sum(weight) over tested) as contrast,
        amount - {{ total('weight * amount') }} over tested / sum(weight) over tested as deviation
    from placed
    inner join (select {{ design }}, place from candidates) using ({{ design }})
    where coalesce(first_place >= place, true)
    window tested as (partition by {{ design }}, place)
),

units as (
    select
        {{ design }}, place,
        sum(contrast * deviation) as score,
        sum((contrast * deviation) ** 2) as squares,
        sum(contrast ** 2) as contrasts,
        sum(weight * deviation ** 2) as deviations,
        sum(weight) as all_weight,
        sum(weight * amount) as all_amount,
        sum(weight * is_member) as own_weight,
        sum(weight * amount * is_member) as own_amount
    from centred
    group by {{ design }}, place, unit
),

tested as (
    -- A score test. For rare failures the variance of pooled runs is too small, and the observed one too large, so this
    -- takes their geometric mean. It grows as far as the runs of a unit go the same way.
    select
        {{ design }}, place,
        sum(contrasts) * sum(deviations) / sum(all_weight) as pooled,
        greatest(pooled, sqrt(pooled * sum(squares))) * greatest(1, sum(score ** 2) / nullif(sum(squares), 0)) as variance,
        sum(score) / nullif(sqrt(variance), 0) as z,
        sum(own_amount) / nullif(sum(own_weight), 0) as own,
        sum(all_amount - own_amount) / nullif(sum(all_weight - own_weight), 0) as others
    from units
    group by all
    having count(*) filter (own_weight > 0) >= {{ var('finding_min_count') }}
)

select
    {{ design }},
    {{ name_or_stand_in('name') }} || '=' || if(
        {{ looks_like_name('value', "if(key in ('model', 'class', 'release'), '', key)") }}, value, 'text#' || left(md5(value), 8)
    ) as subject,
    key,
    value,
    runs,
    other_runs,
    if(metric = 'latency', round(exp(mean), 6), mean) as figure,
    if(metric = 'latency', round(exp(others_mean), 6), others_mean) as others_figure,
    case when metric = 'failure_rate' then round(failures * (1 - others_mean / mean)) end as excess_failed_runs,
    tests,
    place
from candidates
inner join tested using ({{ design }}, place)
-- Bonferroni's bound, over all that was tried in the workload.
where {{ is_far_worse('metric', 'own', 'others') }} and {{ normal_tails('z') }} / 2 * tests <= {{ var('segment_false_rate') }}
order by {{ design }}, place
