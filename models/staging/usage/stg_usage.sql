-- One row per span that is a model call or reports usage, with each count as it was reported.
-- A span's own attribute comes first, then what a stg_usage__ model found elsewhere.
{{ config(materialized='ephemeral') }}
{%- set kinds = ['input', 'output', 'total', 'cache_read', 'cache_write', 'cache_write_5m', 'cache_write_1h', 'reasoning']
    + ['compaction_input', 'compaction_output'] + media_kinds %}
{%- set sums = ['input', 'output', 'total'] %}
{%- set others = [
    'response_id', 'response_model', 'server_address', 'service_tier', 'requested_tier', 'speed', 'reported_cost',
    'cache_hit', 'kept_history', 'thinking', 'reasoning_effort', 'tool_choice', 'routed_host'
] %}
{%- set rare_fields = seed_rows('span_fields') | selectattr('holds', '==', 'rare') | map(attribute='field') | list %}

{%- macro first(field) -%}
    coalesce({{ "rare['" ~ field ~ "']" if field in rare_fields else 'spans.' ~ field }}, found.{{ field }})
{%- endmacro %}

with emitters as (
    {{ union_of_emitters('stg_usage') }}
),

found as (
    select
        span_key,
        {%- for kind in kinds %}
        max(try_cast({{ kind }}_tokens as bigint))::varchar as {{ kind }}_tokens,
        {%- endfor %}
        {%- for field in others + ['replayed_cost'] %}
        min({{ field }}::varchar) as {{ field }},
        {%- endfor %}
        bool_or(excludes_cache) as excludes_cache,
        bool_or(has_unreadable_usage) as has_unreadable_usage
    from emitters
    group by span_key
),

merged as (
    select
        spans.* exclude ({{ others | reject('in', rare_fields) | join(', ') }}, excludes_cache),
        {%- for field in others %}
        {{ first(field) }} as {{ field }},
        {%- endfor %}
        {%- for kind in kinds %}
        try_cast({{ first(kind ~ '_tokens') }} as bigint) as {{ kind }}_count,
        {%- endfor %}
        found.replayed_cost,
        spans.excludes_cache or found.excludes_cache as excludes_cache,
        found.has_unreadable_usage and spans.input_tokens is null as has_unreadable_usage
    from {{ ref('stg_spans') }} as spans
    left join found using (span_key)
    where role in ('llm', 'media') or has_counts
),

running_totals as (
    -- Inputs of 1,000, 2,200 and 3,600 are requests of 1,000, 1,200 and 1,400. A loop's requests never shrink.
    select span_key, input_before, output_before, total_before
    from (
        select
            span_key,
            parent_span_key,
            {%- for kind in sums %}
            {{ kind }}_count,
            coalesce(lag({{ kind }}_count) over in_loop, 0) as {{ kind }}_before,
            {%- endfor %}
            input_before - coalesce(lag(input_count, 2) over in_loop, 0) as last_request
        from merged
        where may_have_running_total and role = 'llm' and input_count > 0
        window in_loop as (partition by parent_span_key order by start_ns, span_id)
    )
    qualify bool_and(input_count - input_before >= last_request and output_count > output_before) over (partition by parent_span_key)
)

select
    trace_id,
    span_id,
    span_key,
    start_ns,
    end_ns,
    name,
    scope_name,
    scope_version,
    is_error,
    role,
    coalesce(response_model, model_name, request_model) as model,
    coalesce(request_model, model_name) as request_model,
    provider,
    server_address,
    lower(if(speed = 'fast', speed, coalesce(service_tier, requested_tier))) as service_tier,
    routed_host,
    -- A change in any of these drops the messages from a prompt cache.
    case when coalesce(thinking, reasoning_effort, tool_choice) is not null then hash(thinking, reasoning_effort, tool_choice) end as settings_digest,
    response_id,
    retry_reason,
    {%- for kind in kinds %}
    case when {{ kind }}_count between 0 and {{ var('max_call_tokens') }} then
        {{- ' ' ~ kind }}_count{% if kind in sums %} - coalesce({{ kind }}_before, 0){% endif %} end as {{ kind }}_tokens,
    {%- endfor %}
    excludes_cache,
    excludes_reasoning,
    coalesce(has_unreadable_usage, false) as has_unreadable_usage,
    case when try_cast(reported_cost as double) between 0 and 1e6 then reported_cost::double::decimal(18, 10) end as reported_cost_usd,
    -- LangChain's cache replays the tokens, and marks the reply only by setting its cost to 0.
    case
        when lower(cache_hit) not in ('false', 'none', '') or contains(response_id, '_cache_hit')
            or try_cast(replayed_cost as double) = 0 then true
    end as is_cached_reply,
    case when coalesce(rare['first_chunk'], rare['first_chunk_ms']) is not null then true end as has_streamed,
    case
        when kept_history not in ('', '0', 'None') then 'kept by the provider'
        -- What the SDK's limits dropped may have been messages. Monocle records only some of them.
        when (dropped_attributes > 0 and flattened is not null) or (dropped_events > 0 and input_messages is null)
            or list_contains([event.name for event in events], 'data.input') then 'cut short'
    end as missing_input
from merged
left join running_totals using (span_key)
