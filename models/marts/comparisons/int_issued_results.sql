-- One row per design and task for which it issued a result: the commonest of its trials.
{{ config(materialized='ephemeral') }}

with issued as (
    select
        workload,
        experiment,
        design,
        task_id,
        result,
        count(*) as runs,
        {{ mean('score') }} >= {{ var('success_score') }} as is_right,
        min(trace_id) as trace_id
    from {{ ref('int_task_runs') }}
    where result is not null
    group by workload, experiment, design, task_id, result
)

from issued
qualify row_number() over (partition by workload, experiment, design, task_id order by runs desc, result) = 1
