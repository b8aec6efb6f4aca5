-- One row per call as its own trace sees it, without its text. Twins in other traces and prices come later.
{{ config(materialized='per_trace') }}

with calls as not materialized (
    select * from {{ ref('int_calls_5_merged') }}
),

plans as (
    select * from {{ ref('int_plans') }}
),

planner_calls as (
    -- A plan that is stated on the span around the work marks no call as the planner's.
    select calls.span_key, max(plans.plan_number) as plan_number
    from calls
    inner join plans on calls.trace_id = plans.trace_id
    where not plans.holds_the_work and coalesce(
        calls.span_key = plans.planner_span_key, calls.start_ns >= plans.start_ns and calls.end_ns <= plans.end_ns
    )
    group by calls.span_key
),

traces as (
    select trace_id, count(*) as spans from {{ ref('stg_spans') }} group by trace_id
),

recoveries as (
    select trace_id, min(start_ns) as start_ns from plans where is_replan group by trace_id
),

outputs as (
    select distinct span_key as reply_span_key, true as has_text
    from {{ ref('stg_message_blocks') }}
    where direction = 'output' and text_key is not null
        and span_key in (select reply_span_key from calls where is_error)
)

select
    calls.trace_id,
    calls.span_id,
    if(logged.is_untimed, null, calls.start_ns) as start_ns,
    if(logged.is_untimed, null, calls.end_ns) as end_ns,
    calls.scope_name,
    calls.emitter,
    calls.is_error,
    calls.end_ns > calls.start_ns and spans.rare['times'] is null as has_duration,
    calls.is_judge,
    calls.stage,
    calls.requests,
    calls.has_unseen_requests,
    calls.call_number,
    calls.is_retry,
    calls.has_twin,
    calls.input_tokens,
    calls.usage_source,
    calls.cache_reading,
    coalesce(calls.model, calls.enclosing_model) as model,
    coalesce(calls.has_streamed, outputs.has_text) as has_streamed,
    {%- for field in call_fields().split() if field not in ['model', 'has_streamed'] %}
    calls.{{ field }},
    {%- endfor %}
    traces.spans = 1 as is_alone,
    planner_calls.plan_number,
    coalesce(calls.start_ns >= recoveries.start_ns, false) as is_recovery,
    inputs.unmeasured_reason,
    inputs.is_repeat,
    inputs.composition,
    inputs.input_chars,
    inputs.duplicated_chars,
    inputs.cross_stage_chars,
    logged.history,
    coalesce(logged.is_output_estimated, false) as is_output_estimated
from calls
left join (select span_key, rare from {{ ref('stg_spans') }}) as spans using (span_key)
inner join traces using (trace_id)
left join recoveries using (trace_id)
left join planner_calls using (span_key)
left join outputs using (reply_span_key)
left join {{ ref('int_call_inputs') }} as inputs using (trace_id, span_key)
left join {{ ref('int_transcript_calls') }} as logged using (trace_id, span_key)
order by calls.start_ns
