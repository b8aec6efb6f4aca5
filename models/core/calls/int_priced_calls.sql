-- One row per call, a judge's too, with its cost. A view, so that a new price stores nothing again.
{{ config(materialized='view', scope='trace') }}
{%- set parts = ['input', 'output', 'cache_read', 'cache_write'] %}

with calls as (
    -- Long prompts cost more for each token, but a total over several requests is not one long prompt.
    select *, if(has_unseen_requests, 0, coalesce(input_tokens // requests, 0)) as prompt_tokens
    from {{ ref('int_distinct_calls') }}
),

listed as (
    select
        calls.*,
        prices.source,
        prices.context_tokens,
        coalesce(prices.cache_read_usd, prices.input_usd) / 1e6 as usd_per_cached_token,
        {
            plain: prices.input_usd / 1e6,
            written: coalesce(prices.cache_write_usd, prices.input_usd) / 1e6,
            written_1h: prices.cache_write_1h_usd / 1e6
        } as usd_per_token,
        {%- for part in parts %}
        {{ cost_of(part, 'prices', 'calls') }} as {{ part }}_cost,
        {%- endfor %}
        -- A project may price speech, say, by the call.
        case when prices.source = 'project' and prices.input_usd is null then prices.request_usd * calls.requests end as flat_cost,
        coalesce(calls.is_cached_reply, false) or (
            calls.is_error and coalesce(calls.input_tokens, calls.output_tokens) is null and calls.has_streamed is null
            and coalesce(calls.reported_cost_usd, 0) = 0
        ) as is_free
    from calls
    left join {{ ref('model_prices') }} as prices
        on {{ same_model('calls', 'prices') }} and {{ price_applies('prices', 'calls') }}
),

-- In steps of their own, since DuckDB plans an expression again wherever the same step names it.
summed as (
    select *, coalesce(flat_cost, input_cost + output_cost + cache_read_cost + cache_write_cost) as listed_cost from listed
),

chosen as (
    select
        *,
        -- Without its cache, a call's list price is only a guess, and whoever states another charge knew more.
        listed_cost is not null and (
            source = 'catalog' and cache_read_tokens is null and reported_cost_usd > 0
                and abs(reported_cost_usd - listed_cost) > {{ var('charge_tolerance') }} * listed_cost
        ) is not true as is_listed
    from summed
)

select
    chosen.* exclude (source, flat_cost, listed_cost, is_listed{% for part in parts %}, {{ part }}_cost{% endfor %}),
    -- Emitters report a charge of 0 for a model that they have no price for.
    if(is_free, 0, if(is_listed, listed_cost, nullif(reported_cost_usd, 0)))::decimal(38, 15) as cost_usd,
    case when is_listed then source when cost_usd > 0 then 'reported' end as cost_source,
    {%- for part in parts %}
    case when is_free then 0 when is_listed then if(flat_cost is null, {{ part }}_cost, {{ 'flat_cost' if part == 'input' else 0 }}) end::decimal(38, 15) as {{ part }}_cost_usd,
    {%- endfor %}
from chosen
