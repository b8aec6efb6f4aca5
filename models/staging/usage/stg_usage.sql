-- One row per span that is a model call or reports usage, with each count as it was reported.
-- A span's own attribute comes first, then what a stg_usage__ model found elsewhere.
{{ config(materialized='ephemeral') }}
{%- set kinds = ['input', 'output', 'total', 'cache_read', 'cache_write', 'cache_write_5m', 'cache_write_1h', 'reasoning'] %}
{%- set buckets = ['input_audio', 'output_audio'] %}

{%- macro count(text) -%}
    case
        when try_cast({{ text }} as bigint) between 0 and {{ var('max_call_tokens') }} then try_cast({{ text }} as bigint)
    end
{%- endmacro %}

with emitters as (
    {{ union_of_emitters('stg_usage') }}
    union all by name
    select {% for kind in kinds %}null as {{ kind }}_tokens, {% endfor %} where false
),

found as (
    select
        span_key,
        {%- for kind in kinds + buckets %}
        min({{ kind }}_tokens::varchar) as {{ kind }}_tokens,
        {%- endfor %}
        min(response_id) as response_id,
        bool_or(excludes_cache) as excludes_cache
    from emitters
    group by span_key
)

select
    trace_id,
    span_id,
    span_key,
    start_ns,
    end_ns,
    scope_name,
    is_error,
    role,
    coalesce(response_model, request_model) as model,
    request_model,
    provider,
    service_tier,
    coalesce(
        spans.response_id,
        {{ json_text("if(role = 'llm' and starts_with(span_output, '{'), span_output, null)", [
            '$.id', '$.llm_output.id', '$.generations[0][0].message.kwargs.response_metadata.id'
        ]) }},
        found.response_id
    ) as response_id,
    retry_reason,
    {%- for kind in kinds %}
    {{ count('coalesce(spans.' ~ kind ~ '_tokens, found.' ~ kind ~ '_tokens)') }} as {{ kind }}_tokens,
    {%- endfor %}
    {%- for kind in buckets %}
    {{ count('found.' ~ kind ~ '_tokens') }} as {{ kind }}_tokens,
    {%- endfor %}
    spans.excludes_cache or found.excludes_cache as excludes_cache,
    excludes_reasoning,
    -- What the SDK's limits dropped may have been messages.
    (dropped_attributes > 0 and flattened is not null) or (dropped_events > 0 and input_messages is null) as is_cut_short
from {{ ref('stg_spans') }} as spans
left join found using (span_key)
where role = 'llm' or has_counts
