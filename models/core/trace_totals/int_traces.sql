-- One row per trace, with all that can be said of it without looking at any other.
{{ config(materialized='per_trace') }}

with spans as (
    select
        spans.trace_id,
        count(*) as spans,
        count(*) filter (span_type = 'escalation' and not is_judge) as escalations,
        count(*) filter ((span_type = 'escalation' or (role = 'handoff' and tool is null)) and not is_judge) as handoffs,
        count(*) filter (dropped_attributes > 0) as spans_with_dropped_attributes,
        count(*) filter (not is_judge and (
            role in ('agent', 'tool', 'plan', 'handoff') or span_type in ('plan', 'worker')
            or coalesce(spans.stage, graph_namespace) is not null
        )) > 0 as has_agent_span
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
    select
        trace_id,
        count(*) filter (not is_handoff) as tool_calls,
        count(*) filter (is_handoff) as handoffs,
        count(*) filter (is_error and not is_handoff) as tool_errors,
        count(is_repeat) filter (not is_handoff) as compared,
        count(*) filter (is_repeat and not is_handoff) as repeats
    from {{ ref('int_tool_calls') }}
    group by trace_id
),

first_calls as (
    -- The model that was asked for, since a call that fails has no other.
    select trace_id, arg_min(coalesce(request_model, model), call_number) as first_model
    from {{ ref('int_trace_calls') }}
    where is_embedding is not true
    group by trace_id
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
    endings.has_root,
    trace_id in (select trace_id from {{ ref('int_leaked_traces') }}) as holds_several_runs,
    endings.inferred_outcome,
    endings.error_stage,
    endings.error_type,
    faults.fault_kind,
    faults.fault,
    first_calls.first_model,
    spans.handoffs + coalesce(tools.handoffs, 0) as handoffs,
    spans.escalations,
    spans.spans_with_dropped_attributes,
    has_agent_span or plans.trace_id is not null or coalesce(facts.has_fact_on_span, false)
        or trace_id in (select trace_id from {{ ref('int_flags') }}) as has_sign_of_agent,
    coalesce(facts.facts, map {}) as facts,
    times.start_ns,
    times.end_ns,
    times.model_ns,
    times.tool_ns,
    plans.plan_steps,
    coalesce(plans.replans, 0) as replans,
    coalesce(tools.tool_calls, 0) as tool_calls,
    coalesce(tools.tool_errors, 0) as tool_errors,
    if(tools.tool_calls > 0 and tools.compared = 0, null, coalesce(tools.repeats, 0)) as repeated_tool_calls,
    coalesce(roots.attributes, map {}) as attributes,
    stages.stages,
    fan_outs.fan_out,
    fan_outs.slowest_worker_ns,
    sampling.sampling_probability,
    sampling.stated_bits
from spans
inner join {{ ref('int_trace_endings') }} as endings using (trace_id)
left join {{ ref('stg_run_facts') }} as facts using (trace_id)
left join {{ ref('stg_sampling') }} as sampling using (trace_id)
left join {{ ref('int_trace_times') }} as times using (trace_id)
left join {{ ref('int_fan_outs') }} as fan_outs using (trace_id)
left join {{ ref('int_root_attributes') }} as roots using (trace_id)
left join {{ ref('int_last_faults') }} as faults using (trace_id)
left join first_calls using (trace_id)
left join plans using (trace_id)
left join tools using (trace_id)
left join stages using (trace_id)
order by times.start_ns
