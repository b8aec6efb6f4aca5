-- One row per workload and day on which production's spend jumped, with what explains most of the excess.
{{ config(materialized='table') }}

with changes as (
    select *, cost_usd - expected_usd as excess_usd, (runs / usual_runs - 1) * expected_usd >= excess_usd / 2 as is_volume
    from {{ ref('int_spend_days') }}
),

compared_days as (
    select workload, day as changed_day, unnest(list_append(like_days, day)) as day, len(like_days) as like_days from changes
),

parts as (
    -- Each call counts once under each of its names, and once more under none, for the day's total.
    select
        runs.workload,
        changed_day,
        like_days,
        trace_id,
        days.day = changed_day as is_on_the_day,
        calls.cost_usd,
        unnest(list_concat(
            [{key: null, value: null}, {key: 'model', value: model}, {key: 'stage', value: stage}],
            [{key: 'design', value: design}, {key: 'release', value: release}, {key: 'user', value: user_id}],
            [entry for entry in map_entries(attributes) if entry.key not in {{ spend_dimensions() }}]
        )) as name
    from {{ ref('llm_calls') }} as calls
    inner join {{ ref('windowed_runs') }} as runs using (trace_id)
    inner join compared_days as days on runs.workload = days.workload and {{ utc_day('calls.start_ns') }} = days.day
    where runs.experiment = 'production'
),

by_run as (
    select * exclude (cost_usd, name), name.key as dimension, name.value as value, sum(cost_usd) as cost_usd
    from parts
    where name.key is null or name.value is not null
    group by all
),

by_name as (
    select
        workload,
        changed_day as day,
        dimension,
        value,
        coalesce(sum(cost_usd) filter (is_on_the_day), 0) as day_usd,
        coalesce(sum(cost_usd) filter (not is_on_the_day), 0) / any_value(like_days) as usual_usd,
        -- One over the number of runs, where they cost the same, for the day and for the days that it is compared with.
        sum(cost_usd::double ** 2) filter (is_on_the_day) / day_usd ** 2
            + sum(cost_usd::double ** 2) filter (not is_on_the_day) / (usual_usd * any_value(like_days)) ** 2 as sampling_variance,
        {{ worst_runs(['cost_usd']) }} filter (is_on_the_day) as example_trace_ids
    from by_run
    group by workload, changed_day, dimension, value
),

totals as (
    select * exclude (dimension, value) from by_name where dimension is null
),

suspects as (
    select
        workload,
        day,
        dimension,
        value,
        named.example_trace_ids,
        least(1, (named.day_usd - named.usual_usd) / (totals.day_usd - totals.usual_usd)) as explained,
        named.usual_usd / totals.usual_usd as usual_share,
        -- The only model explains all of any rise, and so says nothing. A suspect explains more than its usual share.
        round(explained - usual_share, 6) as lift,
        -- In a few runs, one region or another has more than its share by chance.
        greatest(usual_share, least(0.5, 1 / runs)) as likely_share,
        named.day_usd / totals.day_usd - likely_share
            > 3 * sqrt(greatest(0, likely_share * (1 - likely_share)) * totals.sampling_variance) as is_beyond_chance,
        -- What took the others' place may just be new each day, as a host's name or a daily release is.
        dimension not in ('model', 'stage')
            and totals.day_usd - named.day_usd < (totals.usual_usd - named.usual_usd) / 2 as is_replacement,
        coalesce(list_position({{ spend_dimensions() }}, dimension), 99) as preference
    from by_name as named
    inner join totals using (workload, day)
    inner join changes using (workload, day)
    where dimension is not null and totals.day_usd > totals.usual_usd and explained >= 0.5 and lift >= 0.25
        and (is_beyond_chance or dimension in ('model', 'stage'))
        and not (is_replacement and is_volume is true)
    -- A value that has several names is told once.
    qualify row_number() over (partition by workload, day, value order by preference, dimension) = 1
),

causes as (
    select
        workload,
        day,
        list(
            {dimension: dimension, value: value, share: round(explained, 6), examples: example_trace_ids}
            order by is_replacement, if(is_replacement, preference, 0), round(lift, 1) desc, preference, dimension, value
        ) as causes
    from suspects
    group by workload, day
)

select
    workload,
    'production' as experiment,
    day,
    cost_usd,
    expected_usd,
    excess_usd,
    runs,
    usual_runs,
    coalesce(is_volume, false) as is_volume,
    causes[1].dimension as dimension,
    causes[1].value as value,
    causes[1].share as explained_share,
    causes[2].dimension as second_dimension,
    causes[2].value as second_value,
    coalesce(causes[1].examples, totals.example_trace_ids) as example_trace_ids
from changes
left join totals using (workload, day)
left join causes using (workload, day)
order by workload, day
