-- One row per Gemini response that splits its tokens by modality.
{{ config(materialized='ephemeral') }}
{%- set parts = {
    'input_audio': ('prompt', 'AUDIO'), 'input_image': ('prompt', 'IMAGE'), 'input_video': ('prompt', 'VIDEO'),
    'cache_audio_read': ('cache', 'AUDIO'), 'cache_image_read': ('cache', 'IMAGE'),
    'output_audio': ('candidates', 'AUDIO'), 'output_image': ('candidates', 'IMAGE'), 'output_video': ('candidates', 'VIDEO')
} %}
{%- set shape = [{'modality': 'varchar', 'token_count': 'varchar'}] %}

with responses as (
    select
        trace_id,
        span_key,
        try(from_json(
            json_extract(if(starts_with(output_messages, '{'), output_messages, span_output), '$.usage_metadata'),
            '{{ {'prompt_tokens_details': shape, 'cache_tokens_details': shape, 'candidates_tokens_details': shape} | tojson }}'
        )) as usage
    from {{ ref('stg_spans') }}
    where role = 'llm' and contains(if(starts_with(output_messages, '{'), output_messages, span_output), '"modality"')
)

select
    trace_id,
    span_key,
    {%- for kind, (side, modality) in parts.items() %}
    [part.token_count for part in usage.{{ side }}_tokens_details if ends_with(part.modality, '{{ modality }}')][1] as {{ kind }}_tokens,
    {%- endfor %}
from responses
