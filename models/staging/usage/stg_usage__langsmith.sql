-- One row per LangSmith call with LangChain's details of its usage, which are written as a Python dict.
{{ config(materialized='ephemeral') }}
{%- set parts = {
    'cache_read': ('input', '\\w*cache_read'),
    'cache_write': ('input', '\\w*cache_creation'),
    'cache_write_5m': ('input', 'ephemeral_5m_input_tokens'),
    'cache_write_1h': ('input', 'ephemeral_1h_input_tokens'),
    'input_audio': ('input', 'audio'),
    'output_audio': ('output', 'audio'),
    'reasoning': ('output', '\\w*reasoning')
} %}

select
    trace_id,
    span_key,
    {%- for kind, (side, key) in parts.items() %}
    nullif(regexp_extract(rare['{{ side }}_token_details'], '\b{{ key }}.: ?(\d+)', 1), '') as {{ kind }}_tokens,
    {%- endfor %}
    nullif(regexp_extract(rare['input_token_details'], 'priority|flex'), '') as service_tier
from {{ ref('stg_spans') }}
where coalesce(rare['input_token_details'], rare['output_token_details']) is not null
