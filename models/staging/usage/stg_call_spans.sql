-- One row per span that is a model call or reports usage. Input includes the cache, and output includes reasoning.
{{ config(materialized='ephemeral') }}

{%- macro count(text) -%}
    case
        when try_cast({{ text }} as bigint) between 0 and {{ var('max_call_tokens') }} then try_cast({{ text }} as bigint)
    end
{%- endmacro %}

{#- Some emitters keep a count only in the provider's own reply. Each is tried after the span's own attribute. #}
{%- set elsewhere = {
    'cache_read_tokens': {
        'gemini_reply': ['$.usage_metadata.cached_content_token_count'],
        'provider_metadata': [
            '$.openai.cachedPromptTokens',
            '$.anthropic.usage.cache_read_input_tokens',
            '$.anthropic.cacheReadInputTokens'
        ],
        'usage_details': ['$.prompt_tokens_details.cached_tokens', '$.input_tokens_details.cached_tokens']
    },
    'cache_write_tokens': {
        'provider_metadata': [
            '$.anthropic.usage.cache_creation_input_tokens', '$.anthropic.cacheCreationInputTokens',
            '$.bedrock.usage.cacheWriteInputTokens'
        ]
    },
    'cache_write_1h_tokens': {'provider_metadata': ['$.anthropic.usage.cache_creation.ephemeral_1h_input_tokens']},
    'reasoning_tokens': {'gemini_reply': ['$.usage_metadata.thoughts_token_count']},
    'total_tokens': {'gemini_reply': ['$.usage_metadata.total_token_count']}
} %}

with reports as (
    select *, if(starts_with(output_messages, '{'), output_messages, null) as gemini_reply
    from {{ ref('stg_spans') }}
    where role = 'llm' or has_counts
),

texts as (
    select
        * replace (
            {%- for field, places in elsewhere.items() %}
            coalesce({{ field }}{% for text, paths in places.items() %}, {{ json_text(text, paths) }}{% endfor %}) as {{ field }},
            {%- endfor %}
            is_cache_apart
                or contains(scope_name, 'claude_agent_sdk')
                or starts_with(name, 'ClaudeAgentSDK.')
                -- Vercel passed on Anthropic's own count, which leaves the cache out, until version 6.
                or input_tokens = {{ json_text('provider_metadata', ['$.anthropic.usage.input_tokens']) }}
                or {{ json_text(
                    'provider_metadata', ['$.anthropic.cacheReadInputTokens']
                ) }} is not null as is_cache_apart
        ),
        {%- for side in ['input', 'output'] %}
        {{ json_text(
            'if(is_input_a_bucket, usage_details, null)', ['$.' ~ side ~ '_audio_tokens', '$.' ~ side ~ '_audio']
        ) }} as {{ side }}_audio_tokens{{ ',' if not loop.last }}
        {%- endfor %}
    from reports
),

counts as (
    select
        * replace (
            {%- for kind in [
                'input',
                'output',
                'total',
                'cache_read',
                'cache_write',
                'cache_write_5m',
                'cache_write_1h',
                'reasoning',
                'input_audio', 'output_audio'
            ] %}
            {{ count(kind ~ '_tokens') }} as {{ kind }}_tokens{{ ',' if not loop.last }}
            {%- endfor %}
        )
    from texts
),

parts as (
    select
        *,
        greatest(
            cache_write_tokens, cache_write_1h_tokens, cache_write_5m_tokens + coalesce(cache_write_1h_tokens, 0)
        ) as written,
        coalesce(cache_read_tokens, 0) + coalesce(written, 0) as cached,
        total_tokens - input_tokens - output_tokens as unexplained,
        -- A total that is larger by just these parts shows that they were left out.
        is_cache_apart or cached > input_tokens or unexplained in (cached, cached + reasoning_tokens) as adds_cache,
        is_reasoning_apart or reasoning_tokens > output_tokens
            or unexplained in (reasoning_tokens, cached + reasoning_tokens) as adds_reasoning,
        -- Gemini's total includes its thoughts, even where no count of them is given.
        if(
            contains(coalesce(response_model, request_model), 'gemini') and reasoning_tokens is null, unexplained, 0
        ) as thoughts,
        -- No request is empty, so all zeros is how some emitters say that they do not know.
        greatest(input_tokens, output_tokens, cached) > 0
            and coalesce(input_tokens, output_tokens) is not null as has_usage
    from counts
)

select
    trace_id,
    span_id,
    span_key,
    start_ns,
    end_ns,
    scope_name,
    is_error,
    coalesce(role = 'llm', false) as is_llm,
    has_usage,
    coalesce(response_model, request_model) as model,
    request_model,
    provider,
    service_tier,
    coalesce(response_id, {{ json_text("if(role = 'llm' and starts_with(span_output, '{'), span_output, null)", [
        '$.id', '$.llm_output.id', '$.generations[0][0].message.kwargs.response_metadata.id'
    ]) }}, {{ json_text('provider_metadata', ['$.openai.responseId']) }}) as response_id,
    retry_reason,
    case
        when has_usage then input_tokens + if(adds_cache, cached, 0) + coalesce(input_audio_tokens, 0)
    end as input_tokens,
    case when has_usage then
        coalesce(output_tokens, if(role = 'embedding', 0, null))
            + coalesce(if(adds_reasoning, reasoning_tokens, null), greatest(thoughts, 0))
            + coalesce(output_audio_tokens, 0)
    end as output_tokens,
    case when has_usage then reasoning_tokens end as reasoning_tokens,
    case when has_usage then cache_read_tokens end as cache_read_tokens,
    case when has_usage then written end as cache_write_tokens,
    case when has_usage then cache_write_1h_tokens end as cache_write_1h_tokens,
    -- What the SDK's limits dropped may have been messages.
    (dropped_attributes > 0 and flattened is not null)
        or (dropped_events > 0 and input_messages is null) as is_cut_short
from parts
