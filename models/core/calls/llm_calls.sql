-- One row per request that a run made to a model, counted once and priced.
-- It is a view, since a stored copy would repeat every call's ids and times, which are most of a store that has no prompts.
{{ config(materialized='view', scope='trace') }}

with calls as (
    select
        *,
        input_tokens - coalesce(unlogged_tokens, 0) as logged_tokens,
        -- What a log leaves out is the opening of a history, and so is sent again by each call that continues it.
        round(logged_tokens * (duplicated_chars / input_chars))::bigint
            + coalesce(if(opens_thread, 0, unlogged_tokens), 0) as duplicated_tokens,
        -- A cache holds only what was sent before, so duplicates are the first tokens that it discounts.
        least(coalesce(cache_read_tokens, 0), duplicated_tokens) as cached_duplicates
    from {{ ref('int_priced_calls') }}
    where not is_judge
)

select
    trace_id,
    span_id,
    stage,
    model,
    provider,
    {{ as_timestamp('start_ns') }} as ts,
    start_ns,
    end_ns,
    call_number,
    requests,
    is_error,
    is_retry,
    retry_reason,
    is_recovery,
    plan_number,
    input_tokens,
    output_tokens,
    cache_read_tokens,
    cache_write_tokens,
    cache_write_1h_tokens,
    reasoning_tokens,
    cost_usd,
    input_cost_usd,
    output_cost_usd,
    cache_read_cost_usd,
    cache_write_cost_usd,
    duplicated_tokens,
    round(logged_tokens * (cross_stage_chars / input_chars))::bigint as cross_stage_tokens,
    (
        cache_read_cost_usd * (cached_duplicates / greatest(cache_read_tokens, 1))
        + (input_cost_usd + cache_write_cost_usd)
            * ((duplicated_tokens - cached_duplicates) / greatest(input_tokens - coalesce(cache_read_tokens, 0), 1))
    )::decimal(28, 12) as duplicated_cost_usd,
    cost_source,
    reported_cost_usd,
    coalesce(is_cached_reply, false) as is_cached_reply,
    service_tier,
    media_tokens,
    input_chars,
    duplicated_chars,
    cross_stage_chars,
    unmeasured_reason,
    is_repeat,
    composition,
    unlogged_tokens,
    is_output_estimated,
    case when has_duration and end_ns - start_ns <= 1e17 then (end_ns - start_ns)::decimal(18, 0) * 0.000001 end as duration_ms,
    first_token_ms,
    -- A prompt that is longer than the listed window shows that the call had a larger one.
    case when requests = 1 and not has_unseen_requests and input_tokens <= context_tokens then input_tokens / context_tokens end as context_share,
    finish_reason,
    case when is_error then error_kind end as error_kind
from calls
