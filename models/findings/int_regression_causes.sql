-- One row per regression and thing that changed with it: a release, design, model or prompt that began that day, or the
-- runs with one value of an attribute. The week after the step is set beside the week before.
{{ config(materialized='ephemeral') }}
{%- set deployed = "('release', 'design', 'model', 'prompt')" %}

with sampled as (
    select id, trace_id, measures.measure, day, day >= changed_on as is_after, measures.hits * {{ weight() }} as hits, measures.trials * {{ weight() }} as trials
    from {{ ref('int_regressed_measures') }} as measures
    inner join {{ ref('int_periods') }} as periods
        on (measures.workload, measures.measure, measures.subject) is not distinct from (periods.workload, periods.measure, periods.subject)
    where day between changed_on - 7 and least(until, changed_on + 6)
    -- Each run is then repeated for each of its attributes.
    qualify row_number() over (partition by id, day order by md5(trace_id)) <= 1000
),

compared as (
    select
        *,
        sum(trials) filter (not is_after) over whole as old_trials,
        hits - trials * sum(hits) filter (not is_after) over whole / old_trials as excess,
        count(*) filter (is_after) over whole as new_runs
    from sampled
    window whole as (partition by id)
),

days as (
    select id, day, fsum(excess)::float as day_excess, count(*) as day_runs, var_pop(excess) as day_variance
    from compared
    where is_after
    group by id, day
),

names as (
    select trace_id, name.key as dimension, name.value
    from (
        select trace_id, unnest(list_concat(
            [{key: 'release', value: release}, {key: 'design', value: design}, {key: 'class', value: class}],
            [entry for entry in map_entries(attributes) if not list_contains({{ spend_dimensions() }} || ['prompt', 'class'], entry.key)]
        )) as name
        from {{ ref('windowed_runs') }}
        semi join sampled using (trace_id)
    )
    union all
    select distinct trace_id, 'model', model from {{ ref('int_distinct_calls') }} semi join sampled using (trace_id) where not is_judge
    union all
    select distinct trace_id, 'prompt', digest::varchar from {{ ref('int_blocks') }} semi join sampled using (trace_id) where kind = 'system'
),

by_day as (
    select id, measure, dimension, value, day, is_after, old_trials, new_runs, count(*) as runs,
        fsum(hits)::float as hits, fsum(trials)::float as trials, fsum(excess)::float as excess
    from compared
    inner join names using (trace_id)
    where value is not null
    group by all
),

by_value as (
    select
        id,
        dimension,
        value,
        dimension in {{ deployed }} as is_deployed,
        sum(runs) filter (is_after) as own_runs,
        -- A release may be followed by another the next day, so it is judged on its own days.
        if(is_deployed, sum(day_runs), any_value(new_runs)) as all_runs,
        if(is_deployed, sum(day_excess), any_value(step_excess)) as all_excess,
        own_runs / all_runs as share,
        sum(excess) filter (is_after) / nullif(all_excess, 0) as explained,
        coalesce(sum(trials) filter (not is_after), 0) / any_value(old_trials) <= share / 5 and min(day) <= any_value(step_day) as is_new,
        (explained - share) * all_excess / nullif(sqrt(any_value(step_variance) * own_runs * (1 - share)), 0) as z,
        -- An attribute that a failure sets goes with failures before the step too, or with nothing else.
        {{ is_share() }} and not is_deployed and coalesce(
            sum(hits) filter (not is_after) / sum(trials) filter (not is_after) >= 0.5, sum(hits) / sum(trials) >= 0.95
        ) as is_set_by_outcome,
        -- A host's name or a date is new every day.
        count(*) filter (bool_or(not is_after)) over (partition by id, dimension) <= 2 as was_steady
    from by_day
    left join days using (id, day)
    inner join (
        select id, min(day) as step_day, sum(day_excess) as step_excess, max(day_variance) as step_variance from days group by id
    ) using (id)
    group by id, measure, dimension, value
)

select
    id,
    dimension,
    value,
    is_new,
    row_number() over (
        partition by id order by list_position(['release', 'design', 'model', 'prompt'], dimension), round(explained - share, 1) desc, dimension, value
    ) as place
from by_value
-- If the other runs did as badly, it only came at the same time.
where own_runs >= {{ var('finding_min_count') }} and all_excess > 0 and explained >= 0.7 and not is_set_by_outcome and if(
    share >= 0.7, is_new and (is_deployed or was_steady), explained - share >= 0.25 and z >= if(is_new and is_deployed, 2, 4)
)
-- A value that has several names is told once, and so is a change of several prompts.
qualify row_number() over (partition by id, if(dimension = 'prompt', '', value) order by not is_deployed, dimension, value) = 1
