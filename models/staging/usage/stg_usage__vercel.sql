-- One row per Vercel call, with the counts that only the provider's own details have.
{{ config(materialized='ephemeral') }}

select
    trace_id,
    span_key,
    {{ json_text('provider_metadata', [
        '$.openai.cachedPromptTokens', '$.anthropic.usage.cache_read_input_tokens', '$.anthropic.cacheReadInputTokens'
    ]) }} as cache_read_tokens,
    {{ json_text('provider_metadata', [
        '$.anthropic.usage.cache_creation_input_tokens', '$.anthropic.cacheCreationInputTokens',
        '$.bedrock.usage.cacheWriteInputTokens'
    ]) }} as cache_write_tokens,
    {{ json_text('provider_metadata', ['$.anthropic.usage.cache_creation.ephemeral_1h_input_tokens']) }} as cache_write_1h_tokens,
    {{ json_text('provider_metadata', ['$.openai.responseId']) }} as response_id,
    -- Until version 6, the input was Anthropic's own count, which leaves the cache out.
    input_tokens = {{ json_text('provider_metadata', ['$.anthropic.usage.input_tokens']) }}
        or {{ json_text('provider_metadata', ['$.anthropic.cacheReadInputTokens']) }} is not null as excludes_cache
from {{ ref('stg_spans') }}
where provider_metadata is not null
