-- One row per call as its own trace sees it, without its text. Twins in other traces and prices come later.
{{ config(materialized='per_trace') }}

with calls as (
    select * from {{ ref('int_trace_calls') }}
),

plans as (
    select * from {{ ref('int_plans') }}
),

inputs as (
    select
        span_key,
        sum(chars) as input_chars,
        sum(duplicated_chars) as duplicated_chars,
        sum(cross_stage_chars) as cross_stage_chars
    from {{ ref('int_sent_blocks') }}
    group by span_key
    having bool_and(is_readable and duplicated_chars is not null) and sum(chars) > 0
),

measured as (
    select inputs.*
    from inputs
    inner join calls using (span_key)
    where calls.input_span_key not in (select span_key from {{ ref('stg_call_spans') }} where is_cut_short)
),

planner_calls as (
    -- A plan that is stated on the root spans the whole run, so it marks no call as the planner's.
    select calls.span_key, max(plans.plan_number) as plan_number
    from calls
    inner join plans on calls.trace_id = plans.trace_id
    where not plans.is_root and calls.start_ns >= plans.start_ns and calls.end_ns <= plans.end_ns
    group by calls.span_key
),

traces as (
    select trace_id, count(*) as spans from {{ ref('stg_spans') }} group by trace_id
),

recoveries as (
    select trace_id, min(start_ns) as start_ns from plans where is_replan group by trace_id
)

select
    calls.trace_id,
    calls.span_id,
    calls.start_ns,
    calls.end_ns,
    calls.scope_name,
    calls.is_error,
    calls.stage,
    calls.requests,
    calls.call_number,
    calls.is_retry,
    calls.has_twin,
    calls.input_tokens,
    {%- for field in call_fields().split() %}
    calls.{{ field }},
    {%- endfor %}
    traces.spans = 1 as is_alone,
    planner_calls.plan_number,
    coalesce(calls.start_ns >= recoveries.start_ns, false) as is_recovery,
    measured.input_chars,
    measured.duplicated_chars,
    measured.cross_stage_chars
from calls
inner join traces using (trace_id)
left join recoveries using (trace_id)
left join planner_calls using (span_key)
left join measured using (span_key)
order by calls.start_ns
