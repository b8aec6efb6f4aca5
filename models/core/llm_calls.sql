-- One row per request to a model, counted once and priced. A view, so that a new price stores nothing again.
{{ config(materialized='view') }}
{%- set kinds = ['input', 'output', 'cache_read', 'cache_write'] %}

with priced as (
    select
        calls.*,
        calls.is_error and calls.input_tokens is null and calls.output_tokens is null as is_free,
        {%- for kind in kinds %}
        {{ cost_of(kind, 'prices', 'calls') }} as {{ kind }}_cost,
        {%- endfor %}
        input_cost + output_cost + cache_read_cost + cache_write_cost as cost,
        round(calls.input_tokens * (calls.duplicated_chars / calls.input_chars))::bigint as duplicated_tokens,
        -- A cache holds only what was sent before, so duplicates are the first tokens that it discounts.
        least(coalesce(calls.cache_read_tokens, 0), duplicated_tokens) as cached_duplicates
    from {{ ref('int_distinct_calls') }} as calls
    left join {{ ref('model_prices') }} as prices
        on {{ same_model('calls', 'prices') }} and {{ price_applies('prices', 'calls') }}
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
    if(is_free, 0, cost)::decimal(38, 15) as cost_usd,
    {%- for kind in kinds %}
    case when is_free then 0 when cost is not null then {{ kind }}_cost end::decimal(38, 15) as {{ kind }}_cost_usd,
    {%- endfor %}
    duplicated_tokens,
    round(input_tokens * (cross_stage_chars / input_chars))::bigint as cross_stage_tokens,
    case when cost is not null then
        cache_read_cost * (cached_duplicates / greatest(cache_read_tokens, 1))
        + (input_cost + cache_write_cost)
            * ((duplicated_tokens - cached_duplicates) / greatest(input_tokens - coalesce(cache_read_tokens, 0), 1))
    end::decimal(28, 12) as duplicated_cost_usd
from priced
