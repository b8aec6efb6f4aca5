-- One row per OpenTelemetry `plan` span. It lists no steps: they are the siblings that follow it, up to the next plan.
{{ config(materialized='ephemeral') }}

with plans as (
    select
        trace_id,
        span_key,
        parent_span_key,
        start_ns,
        lead(start_ns) over (partition by parent_span_key order by start_ns, span_id) as next_ns
    from {{ ref('stg_spans') }}
    where role = 'plan' and not is_error
)

select plans.trace_id, plans.span_key, 7 as precedence, count(*) as length, true as is_inferred
from plans
inner join {{ ref('stg_spans') }} as steps on plans.parent_span_key = steps.parent_span_key
where steps.start_ns > plans.start_ns and (steps.start_ns < plans.next_ns or plans.next_ns is null)
    and coalesce(steps.role, '') not in ('llm', 'plan')
group by plans.trace_id, plans.span_key
