-- One row per span whose emitter is known to leave the cache out of its input, as Anthropic and Bedrock do.
{{ config(materialized='ephemeral') }}

select trace_id, span_key, true as excludes_cache
from {{ ref('stg_spans') }}
where input_tokens is not null and (
    -- OpenTelemetry's and OpenLLMetry's instrumentations of Bedrock.
    (starts_with(scope_name, 'opentelemetry.instrumentation.') and contains(scope_name, 'bedrock'))
    -- OpenInference, for Nova through InvokeModel. For Converse, its total tells.
    or (starts_with(name, 'bedrock.invoke_model') and contains(model_name, 'nova'))
    -- OpenInference for the Claude Agent SDK, before version 0.1.13.
    or (
        (contains(scope_name, 'claude_agent_sdk') or starts_with(name, 'ClaudeAgentSDK.'))
        and coalesce(try_cast(regexp_extract_all(scope_version, '\d+') as integer[]), [0]) < [0, 1, 13]
    )
    -- Vercel before version 6, which began to give the uncached tokens too.
    or input_tokens = {{ json_text('provider_metadata', ['$.anthropic.usage.input_tokens']) }}
    or {{ json_text('provider_metadata', ['$.anthropic.cacheReadInputTokens']) }} is not null
    or (starts_with(provider, 'amazon-bedrock') and starts_with(name, 'ai.') and rare['uncached_tokens'] is null)
    -- Monocle, for Anthropic.
    or (scope_name = 'monocle_apptrace' and contains(request_model, 'claude'))
)
