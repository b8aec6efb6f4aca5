-- One row per span of the Claude Agent SDK, whose input leaves the cache out.
{{ config(materialized='ephemeral') }}

select trace_id, span_key, true as excludes_cache
from {{ ref('stg_spans') }}
where contains(scope_name, 'claude_agent_sdk') or starts_with(name, 'ClaudeAgentSDK.')
