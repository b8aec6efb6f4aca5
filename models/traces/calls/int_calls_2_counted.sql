-- One row per report that counts: the innermost with usage, and any call with none that no total covers.
-- An agent that reports 300 tokens around two calls that report none is one row of two requests.
{{ config(materialized='ephemeral') }}

with reports as (
    select * from {{ ref('int_calls_1_reports') }}
),

below as (
    select
        parent_usage_span_key as span_key,
        count(*) filter (has_usage and not is_outside_parent_usage) as with_usage,
        count(*) filter (not has_usage and not is_outside_parent_usage and not is_error) as answered,
        count(*) filter (not has_usage and not is_outside_parent_usage and is_error) as failed,
        sum(input_tokens) as input_tokens
    from reports
    where parent_usage_span_key is not null
    group by parent_usage_span_key
),

cut_off as (
    -- When a span in between never came, an agent's calls are not below it, but they are still within its time.
    select agents.span_key
    from reports as agents
    semi join reports as calls
        on agents.trace_id = calls.trace_id and calls.start_ns >= agents.start_ns and calls.end_ns <= agents.end_ns
        and calls.is_llm and calls.has_usage and calls.parent_usage_span_key is null
        and calls.trace_id in (select trace_id from {{ ref('int_span_tree') }} where is_orphan)
    where not agents.is_llm
),

with_usage as (
    select reports.trace_id, span_key, reports.is_error, reports.is_total
    from reports
    left join below using (span_key)
    anti join cut_off using (span_key)
    where reports.has_usage
        and coalesce(below.with_usage, 0) = 0
        -- An agent's total that is exactly that of the calls below covers them, even those inside tools.
        and (reports.is_llm or reports.input_tokens is distinct from coalesce(below.input_tokens, -1))
        -- An agent whose calls all failed used nothing; what it reports is left over from its earlier runs.
        and (reports.is_llm or coalesce(below.failed = 0 or below.answered > 0, true))
),

without_usage as (
    select
        reports.trace_id,
        reports.span_key,
        case
            when not reports.is_outside_parent_usage and (totals.is_error or not reports.is_error) then totals.span_key
        end as total_span_key
    from reports
    left join with_usage as totals on reports.parent_usage_span_key = totals.span_key
    where reports.is_llm and not reports.has_usage
        and reports.span_key not in (select wrapper_span_key from reports where wrapper_span_key is not null)
),

covered as (
    select total_span_key as span_key, count(*) as requests from without_usage group by total_span_key
)

select trace_id, span_key, coalesce(requests, 1)::integer as requests, is_total and requests is null as has_unseen_requests
from with_usage
left join covered using (span_key)
union all
select trace_id, span_key, 1, false from without_usage where total_span_key is null
