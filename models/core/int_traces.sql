-- One row per trace, with all that can be said of it without looking at any other.
{{ config(materialized='per_trace') }}

with spans as (
    select
        spans.trace_id,
        count(*) as spans,
        bool_or(tree.is_root) as has_root,
        bool_or(is_error and tree.is_on_last_chain) as ended_in_error,
        arg_max(tree.stage, (tree.is_on_last_chain, start_ns, span_id)) filter (is_error) as error_stage,
        count(*) filter (role = 'handoff' or span_type = 'escalation') as handoffs,
        count(*) filter (dropped_attributes > 0) as spans_with_dropped_attributes,
        count(*) filter (
            role in ('agent', 'tool', 'plan', 'handoff') or span_type in ('plan', 'worker')
            or coalesce(spans.stage, graph_stage) is not null
        ) > 0 as has_agent_span
    from {{ ref('stg_spans') }} as spans
    inner join {{ ref('int_span_tree') }} as tree using (span_key)
    group by spans.trace_id
),

plans as (
    select trace_id, arg_min(plan_steps, plan_number) as plan_steps, count(*) filter (is_replan) as replans
    from {{ ref('int_plans') }}
    group by trace_id
),

tools as (
    select trace_id, count(*) as tool_calls from {{ ref('int_tool_calls') }} group by trace_id
),

stages as (
    select trace_id, count(distinct stage) as stages
    from (
        select trace_id, stage from {{ ref('int_trace_calls') }}
        union all
        select trace_id, stage from {{ ref('int_stage_outputs') }}
    )
    group by trace_id
)

select
    trace_id,
    spans.spans,
    spans.has_root,
    spans.ended_in_error,
    spans.error_stage,
    spans.handoffs,
    spans.spans_with_dropped_attributes,
    has_agent_span or plans.trace_id is not null or coalesce(facts.has_fact_on_span, false) as has_sign_of_agent,
    coalesce(facts.facts, map {}) as facts,
    times.start_ns,
    times.end_ns,
    times.model_ns,
    times.tool_ns,
    plans.plan_steps,
    coalesce(plans.replans, 0) as replans,
    coalesce(tools.tool_calls, 0) as tool_calls,
    stages.stages,
    fan_outs.fan_out,
    fan_outs.slowest_worker_ns
from spans
left join {{ ref('stg_run_facts') }} as facts using (trace_id)
left join {{ ref('int_trace_times') }} as times using (trace_id)
left join {{ ref('int_fan_outs') }} as fan_outs using (trace_id)
left join plans using (trace_id)
left join tools using (trace_id)
left join stages using (trace_id)
order by times.start_ns
