-- One row per design: how often it plans again, what a recovery takes, and whether those runs are its slow tail.
{{ config(materialized='table') }}

with runs as not materialized (
    select * from {{ ref('windowed_runs') }}
),

tails as (
    select workload, experiment, design, {{ percentile('wall_seconds', 0.95) }} as p95_seconds from runs group by all
),

planners as (
    select
        workload,
        experiment,
        design,
        avg(planner_inputs.input_tokens) filter (plan_number = 1) as first_planner_input_tokens,
        avg(planner_inputs.input_tokens) filter (is_replan) as later_planner_input_tokens
    from {{ ref('int_plan_calls') }} as planner_inputs
    inner join {{ ref('int_plans') }} using (trace_id, plan_number)
    inner join runs using (trace_id)
    group by all
),

rates as (
    select
        workload,
        experiment,
        design,
        count(*) as runs,
        count(*) filter (replans > 0) as replanned_runs,
        {{ rate('replans > 0') }} as replan_rate,
        avg(input_tokens - coalesce(recovery_input_tokens, 0)) as base_input_tokens,
        avg(coalesce(recovery_input_tokens, 0)) filter (
            replans > 0 and input_tokens is not null
        ) as recovery_input_tokens,
        avg((replans > 0)::integer) filter (wall_seconds > p95_seconds) as tail_share_p95,
        avg(input_tokens) as mean_input_tokens,
        count(plan_steps) as planned_runs,
        count(*) - count(input_tokens) as runs_without_tokens
    from runs
    inner join tails using (workload, experiment, design)
    group by workload, experiment, design
)

select rates.*, first_planner_input_tokens, later_planner_input_tokens
from rates
left join planners using (workload, experiment, design)
order by workload, experiment, design
