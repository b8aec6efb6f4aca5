-- One row per pair of arms, in one order only. Past `max_paired_designs` arms, each is paired with their leader alone.
{{ config(materialized='table') }}

with arms as (
    select
        workload,
        experiment,
        kind,
        subject,
        arm,
        list(distinct cell) as cells,
        count(distinct task_id) as tasks,
        {{ mean('score') }} as mean_score,
        {{ mean('completion') }} as completion_rate,
        -- The classes of an experiment share the leader of its designs.
        if(kind = 'factor', 'factor ' || subject, 'design') as field
    from {{ ref('int_arms') }}
    group by workload, experiment, kind, subject, arm
),

entrants as (
    select *, 2 * tasks > max(tasks) over (partition by workload, experiment, field) as ran_most_tasks
    from arms
    where kind != 'class'
),

fields as (
    select
        workload,
        experiment,
        field,
        count(*) > {{ var('max_paired_designs') }} as is_crowded,
        first(arm order by ran_most_tasks desc, mean_score desc, completion_rate desc, tasks desc, arm) as leader
    from entrants
    group by workload, experiment, field
),

hubs as (
    select arms.*, is_crowded
    from arms
    inner join fields using (workload, experiment, field)
    where not is_crowded or arm = leader
)

select
    row_number() over (order by workload, experiment, kind, subject, hubs.arm, others.arm) as contrast_id,
    workload,
    experiment,
    kind,
    subject,
    hubs.arm as baseline,
    others.arm as level,
    not list_has_any(hubs.cells, others.cells) as is_confounded
from hubs
inner join arms as others using (workload, experiment, kind, subject)
where if(is_crowded, hubs.arm != others.arm, hubs.arm < others.arm)
order by contrast_id
