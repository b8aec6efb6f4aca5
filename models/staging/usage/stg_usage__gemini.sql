-- One row per call whose whole reply is kept, with the counts that Gemini puts in it.
{{ config(materialized='ephemeral') }}

select
    trace_id,
    span_key,
    {{ json_text('output_messages', ['$.usage_metadata.cached_content_token_count']) }} as cache_read_tokens,
    {{ json_text('output_messages', ['$.usage_metadata.thoughts_token_count']) }} as reasoning_tokens,
    {{ json_text('output_messages', ['$.usage_metadata.total_token_count']) }} as total_tokens
from {{ ref('stg_spans') }}
where starts_with(output_messages, '{')
