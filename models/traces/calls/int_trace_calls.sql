-- One row per call within its trace, with twins there made one, numbered in the order that they started.
{{ config(materialized='ephemeral', check_per_trace=false) }}
{%- set also = ['input_span_key', 'reply_span_key'] %}

with reports as (
    select * from {{ ref('int_innermost_calls') }}
),

twins as (
    {{ twins('reports', within_trace=true) }}
),

others as (
    select twins.kept_span_key as span_key, {{ first_reported('(start_ns, span_id)', also) }}
    from reports
    inner join twins using (span_key)
    group by twins.kept_span_key
),

calls as (
    select {{ take_missing('reports', 'others', also) }}, others.span_key is not null as is_merged
    from reports
    anti join twins using (span_key)
    left join others using (span_key)
)

select
    * exclude (is_merged) replace (is_merged as has_twin),
    row_number() over (partition by trace_id order by start_ns, end_ns, span_id)::integer as call_number,
    retry_reason is not null
        or coalesce(lag(is_error) over same_caller and lag(end_ns) over same_caller <= start_ns, false) as is_retry
from calls
window same_caller as (partition by trace_id, stage, agent_span_key order by start_ns, end_ns, span_id)
