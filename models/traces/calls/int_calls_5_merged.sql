-- One row per call within its trace, a judge's too, with twins there made one, numbered in the order that they started.
{{ config(materialized='ephemeral') }}

with reports as (
    select * from {{ ref('int_calls_3_filled') }}
),

twins as (
    select kept_span_key as span_key, {{ first_reported('(start_ns, span_id)', with_text=true) }}
    from reports
    inner join {{ ref('int_calls_4_twins') }} using (span_key)
    group by kept_span_key
)

select
    trace_id,
    span_id,
    span_key,
    start_ns,
    end_ns,
    scope_name,
    emitter,
    is_error,
    is_judge,
    stage,
    agent_span_key,
    requests,
    has_unseen_requests,
    enclosing_model,
    {{ take_missing('reports', 'twins', with_text=true) }},
    twins.span_key is not null as has_twin,
    row_number() over (partition by trace_id order by is_judge, start_ns, end_ns, span_id)::integer as call_number,
    coalesce(reports.retry_reason, twins.retry_reason) is not null
        or coalesce(lag(is_error) over same_caller and lag(end_ns) over same_caller <= start_ns, false) as is_retry
from reports
anti join {{ ref('int_calls_4_twins') }} using (span_key)
left join twins using (span_key)
window same_caller as (partition by trace_id, is_judge, stage, agent_span_key order by start_ns, end_ns, span_id)
