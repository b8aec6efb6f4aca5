-- One row per plan, saying whether it is a re-plan and, if so, what had just gone wrong.
{{ config(materialized='per_trace') }}

with spans as (
    select
        trace_id, span_id, span_key, start_ns, end_ns, is_error, error_type, span_type, coalesce(tool, name) as name,
        is_entry and coalesce(role, '') not in ('llm', 'tool', 'plan') and span_type is distinct from 'plan' as may_do_the_work
    from {{ ref('stg_spans') }}
),

errors as (
    select * from spans
    where is_error or (trace_id, span_id) in (select (trace_id, span_id) from {{ ref('int_tool_calls') }} where is_error)
),

last_work as (
    select trace_id, max(start_ns) as last_work_ns
    from (
        select trace_id, start_ns from {{ ref('int_trace_calls') }}
        union all
        select trace_id, start_ns from {{ ref('int_tool_calls') }}
    )
    semi join {{ ref('stg_plans') }} using (trace_id)
    group by trace_id
),

found as (
    select
        plans.*,
        spans.span_id,
        spans.start_ns,
        spans.end_ns,
        tree.agent_span_key,
        -- An agent or a workflow that no work follows carried out its steps itself, and is more than their planner.
        tree.is_root or coalesce(may_do_the_work and plan_steps > 0 and last_work_ns < spans.end_ns, false) as holds_the_work
    from {{ ref('stg_plans') }} as plans
    inner join spans using (span_key)
    inner join {{ ref('int_span_tree') }} as tree using (span_key)
    left join last_work on plans.trace_id = last_work.trace_id
    where (not spans.is_error or holds_the_work) and not tree.is_judge
),

nested as (
    -- A planner's span and the call inside it may both show one plan. What was written beats what was inferred.
    select if(outer_plan.is_inferred, outer_plan.span_key, inner_plan.span_key) as span_key
    from found as outer_plan
    inner join found as inner_plan on outer_plan.trace_id = inner_plan.trace_id
    where (
        outer_plan.start_ns, -outer_plan.end_ns, outer_plan.span_id
    ) < (inner_plan.start_ns, -inner_plan.end_ns, inner_plan.span_id)
        and inner_plan.start_ns < outer_plan.end_ns
        and (outer_plan.is_inferred or outer_plan.plan_steps = inner_plan.plan_steps)
        and (
            outer_plan.agent_span_key is not distinct from inner_plan.agent_span_key
                or outer_plan.span_key = inner_plan.agent_span_key
        )
),

ordered as (
    select
        *,
        row_number() over (partition by trace_id order by start_ns, span_id)::integer as plan_number,
        lag(start_ns) over same_agent as previous_ns,
        lag(steps) over same_agent as previous_steps
    from found
    anti join nested using (span_key)
    window same_agent as (partition by trace_id, agent_span_key order by start_ns, span_id)
),

plans as (
    select
        *,
        previous_ns is not null and is_opening is not true and not coalesce(
            len(steps) <= len(previous_steps) and steps = previous_steps[len(previous_steps) - len(steps) + 1:], false
        ) as is_replan
    from ordered
),

askers as (
    select trace_id, agent_span_key, start_ns, span_key
    from {{ ref('int_trace_calls') }}
    where not is_error and is_embedding is not true and trace_id in (select trace_id from plans where is_tool_call)
    qualify {{ is_last_to_start(['trace_id', 'agent_span_key']) }}
),

planners as (
    -- A to-do tool only records the list. The call that asked for it made the plan.
    select plans.span_key, calls.span_key as planner_span_key, calls.start_ns as planner_start_ns
    from (from plans where is_tool_call) as plans
    asof inner join askers as calls
        on plans.trace_id = calls.trace_id and coalesce(plans.agent_span_key, 0) = coalesce(calls.agent_span_key, 0)
        and plans.start_ns >= calls.start_ns
),

causes as (
    -- Of an error and the spans that it passed up through, the innermost started last.
    select
        plans.span_key,
        arg_max({name: errors.name, type: errors.error_type}, (errors.start_ns, errors.span_id)) as cause
    from plans
    inner join errors on plans.trace_id = errors.trace_id
    where plans.is_replan and errors.span_type is distinct from 'plan'
        and errors.start_ns >= plans.previous_ns and errors.end_ns <= plans.start_ns
    group by plans.span_key
)

select
    trace_id,
    span_id,
    plan_number,
    plan_steps,
    is_replan,
    holds_the_work,
    planner_span_key,
    coalesce(planner_start_ns, start_ns) as start_ns,
    end_ns,
    cause.name as failed_span,
    cause.type as error_type
from plans
left join causes using (span_key)
left join planners using (span_key)
