-- One row per trace, source and pattern of error. An error counts where it began, and not in each span that passed it on.
{{ config(materialized='per_trace', tags=['holds_text']) }}

with failed as (
    select spans.trace_id, span_id, span_key, parent_span_key, name, role, start_ns, error_type, rare['times'] as times,
        {{ error_summary('error_message') }} as summary
    from {{ ref('stg_spans') }} as spans
    inner join {{ ref('int_span_tree') }} using (span_key)
    where is_error and not is_judge
),

errors as (
    select trace_id, 'tool' as source_kind, tool as source, tools.start_ns, times, error_type, {{ error_summary('error') }} as summary
    from {{ ref('int_tool_calls') }} as tools
    left join failed using (trace_id, span_id)
    where is_error
    union all
    select trace_id, 'model', coalesce(model, request_model, name), calls.start_ns, times, error_type, summary
    from {{ ref('int_trace_calls') }} as calls
    inner join failed using (trace_id, span_id)
    union all
    select own.trace_id, 'span', own.name, own.start_ns, own.times, own.error_type, own.summary
    from failed as own
    anti join failed as children
        on own.span_key = children.parent_span_key
        and (coalesce(own.summary, '') = '' or contains(own.summary, left(nullif(children.summary, ''), 100)))
    where coalesce(own.role, '') not in ('llm', 'embedding', 'media', 'tool', 'handoff')
        and (own.trace_id, own.span_id) not in (select (trace_id, span_id) from {{ ref('int_trace_calls') }} where is_error)
)

select
    trace_id,
    source_kind,
    source,
    coalesce(nullif({{ error_pattern('summary') }}, ''), error_type) as pattern,
    count(*) as errors,
    min(start_ns) filter (times is distinct from 'order') as first_ns,
    max(start_ns) filter (times is distinct from 'order') as last_ns
from errors
group by trace_id, source_kind, source, pattern
