-- One row per trace whose work ended on a fault, with that fault. It is the run's cause of failure, if the run failed.
{{ config(materialized='ephemeral') }}

with spans as (
    select spans.trace_id, span_id, name, start_ns, is_error, error_kind, error_type, reached_limit, was_interrupted, is_on_last_chain
    from {{ ref('stg_spans') }} as spans
    inner join {{ ref('int_span_tree') }} using (span_key)
    where not is_judge and (is_error or reached_limit is not null or was_interrupted)
),

steps as (
    select
        trace_id,
        start_ns,
        end_ns,
        true as is_call,
        is_error or coalesce(finish_reason in ('length', 'content_filter'), false) as is_fault,
        if(is_error and error_kind = 'other' and error_type is not null, 'error', 'model') as kind,
        case when not is_error then finish_reason when kind = 'error' then error_type else coalesce(error_kind, 'other') end as cause
    from {{ ref('int_trace_calls') }}
    left join (select trace_id, span_id, error_type from spans) using (trace_id, span_id)
    union all
    select trace_id, start_ns, end_ns, false, is_error, 'tool', tool from {{ ref('int_tool_calls') }} where not is_handoff
),

last_sound_steps as (
    select trace_id, max(start_ns) filter (is_call) as call_ns, max(start_ns) filter (not is_call) as tool_ns
    from steps
    where not is_fault
    group by trace_id
),

faults as (
    select trace_id, 1 as precedence, start_ns, if(was_interrupted, 'person', 'limit') as kind, coalesce(reached_limit, 'interrupted') as cause
    from spans
    where (reached_limit is not null or was_interrupted) and is_on_last_chain
    union all
    -- A run got over a fault if a later step of the same sort went well. If only the model went on after a tool's error,
    -- an exception that ended the run says more.
    select trace_id, if(call_ns >= end_ns, 4, 2), start_ns, kind, cause
    from steps
    left join last_sound_steps using (trace_id)
    where is_fault and (if(is_call, call_ns, tool_ns) >= greatest(end_ns, start_ns + 1)) is not true
    union all
    -- A model's error may have no call of its own. Any service may time out or refuse, so there the type says more.
    select
        trace_id,
        3,
        start_ns,
        if(error_kind in ('context_overflow', 'content_filter'), 'model', 'error') as kind,
        if(kind = 'model' or error_kind = 'rate_limit', error_kind, coalesce(error_type, nullif(error_kind, 'other')))
    from spans
    where is_error and is_on_last_chain
    union all
    select trace_id, 5, start_ns, 'span', name from spans where error_kind is not null and is_on_last_chain
)

select trace_id, unnest(arg_min({fault_kind: kind, fault: cause}, (precedence, -start_ns, kind, cause)))
from faults
where cause is not null
group by trace_id
