-- One row per pair of levels, in both orders, with what should temper their comparison.
{{ config(materialized='ephemeral') }}

with pairs as (
    select
        pair_id,
        workload,
        experiment,
        dimension,
        baseline,
        level,
        is_successor,
        is_same_days,
        min(day) as first_day,
        max(day) as last_day,
        sum(runs) filter (side = 'baseline') as baseline_runs,
        sum(runs) filter (side = 'level') as level_runs
    from {{ ref('int_unpaired_days') }}
    group by all
),

classes as (
    select
        pair_id,
        {%- for side in ['baseline', 'level'] %}
        coalesce(sum(weight) filter (side = '{{ side }}'), 0)
            / nullif(sum(sum(weight) filter (side = '{{ side }}')) over (partition by pair_id), 0) as {{ side }}_share,
        sum(count(distinct conversation) filter (side = '{{ side }}')) over (partition by pair_id)
            * max(max(sampling_efficiency) filter (side = '{{ side }}')) over (partition by pair_id) as {{ side }}_sample,
        {%- endfor %}
        (baseline_share * baseline_sample + level_share * level_sample) / (baseline_sample + level_sample) as share,
        sqrt(greatest(0, share * (1 - share)) * (1 / baseline_sample + 1 / level_sample)) as standard_error
    from {{ ref('int_unpaired_runs') }}
    where task_class is not null
    group by pair_id, task_class
),

mixes as (
    select
        pair_id,
        {{ mean('abs(level_share - baseline_share)') }} * count(*) / 2 as mix_gap,
        -- Chance alone leaves a gap of about 0.4 of the summed errors.
        mix_gap >= 0.1 and mix_gap > {{ mean('standard_error') }} * count(*) as is_mix_different
    from classes
    where baseline_share + level_share is not null
    group by pair_id
)

select
    pair_id,
    workload,
    experiment,
    dimension,
    if(is_flipped, level, baseline) as baseline,
    if(is_flipped, baseline, level) as level,
    if(is_flipped, 'level', 'baseline') as baseline_side,
    if(is_flipped, 'baseline', 'level') as level_side,
    if(is_flipped, level_runs, baseline_runs) as all_baseline_runs,
    if(is_flipped, baseline_runs, level_runs) as all_level_runs,
    is_successor and not is_flipped as is_successor,
    if(is_same_days, 'same days', 'adjacent periods') as basis,
    first_day,
    last_day,
    mix_gap,
    concat_ws(
        ' ',
        'This is not an experiment: the two may have been sent different work.',
        if(is_same_days, null, 'They did not run side by side, so it compares adjacent periods, and all else that changed.'),
        if(is_mix_different, format('The mix of classes differs, by {} of runs.', {{ say_percent('mix_gap') }}), null)
    ) as caveat
from pairs
left join mixes using (pair_id)
cross join (values (false), (true)) as orders (is_flipped)
