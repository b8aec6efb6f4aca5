-- One row per call, once twins in different traces are made one, and with what its emitter's other calls prove.
{{ config(materialized='view', scope='trace') }}

with calls as (
    select
        calls.* replace (
            input_tokens + if(
                leaves_cache_out and cache_reading = 'taken as included',
                coalesce(cache_read_tokens, 0) + coalesce(cache_write_tokens, 0),
                0
            ) as input_tokens,
            coalesce(cache_read_tokens, case when leaves_zero_out and input_tokens is not null and requests = 1 then 0 end) as cache_read_tokens
        )
    from {{ ref('int_calls') }} as calls
    left join {{ ref('int_usage_habits') }} using (usage_source)
)

select
    trace_id,
    calls.span_id,
    start_ns,
    end_ns,
    is_error,
    has_duration,
    emitter,
    is_judge,
    stage,
    requests,
    has_unseen_requests,
    if(histories.place is null, calls.unmeasured_reason, histories.unmeasured_reason) as unmeasured_reason,
    call_number,
    is_retry,
    is_recovery,
    plan_number,
    {%- for column in ['is_repeat', 'composition', 'input_chars', 'duplicated_chars', 'cross_stage_chars'] %}
    coalesce(histories.{{ column }}, calls.{{ column }}) as {{ column }},
    {%- endfor %}
    histories.unlogged_tokens,
    histories.opens_thread,
    {key: history_key, place: place, last_place: last_place, is_partly_hidden: is_masked or unlogged_tokens > 0} as history,
    is_output_estimated,
    {{ take_missing('calls', 'others') }}
from calls
-- By number, since span ids are a quarter of what is stored of a call, and most readers want none.
anti join {{ ref('int_twins') }} using (trace_id, call_number)
left join {{ ref('int_twin_fields') }} as others using (trace_id, call_number)
left join {{ ref('int_histories') }} as histories using (trace_id, call_number)
