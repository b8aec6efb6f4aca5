-- One row per Langfuse observation with usage, with the counts that no alias reaches.
{{ config(materialized='ephemeral') }}

select
    trace_id,
    span_key,
    {{ json_text('usage_details', [
        '$.prompt_tokens_details.cached_tokens', '$.input_tokens_details.cached_tokens'
    ]) }} as cache_read_tokens,
    {%- for side in ['input', 'output'] %}
    case
        when is_input_a_bucket then {{ json_text('usage_details', ['$.' ~ side ~ '_audio_tokens', '$.' ~ side ~ '_audio']) }}
    end as {{ side }}_audio_tokens,
    {%- endfor %}
from {{ ref('stg_spans') }}
where usage_details is not null
