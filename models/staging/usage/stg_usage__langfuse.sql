-- One row per Langfuse observation with usage. Its buckets have free names, and are meant to exclude each other:
-- {input: 200, input_cache_read: 800, output: 50, total: 1050} is 1,000 input tokens.
{{ config(materialized='ephemeral') }}

{%- macro tokens_where(condition) %}sum(tokens) filter ({{ condition }}){% endmacro %}
{%- macro named(pattern) %}regexp_matches(name, '{{ pattern }}'){% endmacro %}

with buckets as (
    select trace_id, span_key, usage_details, unnest(map_entries(try(from_json(usage_details, '"map(varchar, varchar)"')))) as bucket
    from {{ ref('stg_spans') }}
    where usage_details is not null
),

classed as (
    select
        trace_id,
        span_key,
        usage_details,
        lower(bucket.key) as name,
        try_cast(bucket.value as integer) as tokens,
        case
            when name in ('total', 'total_tokens') then 'total'
            -- What the server could not place, it keeps without taking it out of the input or output.
            when contains(name, '.') or name = 'reasoning_tokens' then 'detail'
            when {{ named('input|prompt|^cache') }} then 'input'
            when {{ named('output|completion') }} then 'output'
        end as side,
        name in ('input', 'input_tokens', 'prompt_tokens', 'output', 'output_tokens', 'completion_tokens') as is_plain
    from buckets
),

sums as (
    select
        trace_id,
        span_key,
        {%- for side in ['input', 'output'] %}
        {{ tokens_where("side = '" ~ side ~ "'") }} as all_{{ side }},
        {{ tokens_where("side = '" ~ side ~ "' and is_plain") }} as plain_{{ side }},
        {%- endfor %}
        max(tokens) filter (side = 'total') as total,
        coalesce({{ tokens_where("side = 'detail'") }}, 0) as details,
        {{ tokens_where("starts_with(name, 'input_priority')") }} as priority_input,
        bool_or(name = 'prompt_tokens') as is_openai,
        {{ tokens_where(named('^cached_modality')) }} as cached_modalities,
        max(tokens) filter ({{ named('cached?_?read|cached_tokens|cached_content') }}) as cache_read,
        max(tokens) filter ({{ named('cache_?(creation|write)') }} and not {{ named('_5m|_1h') }}) as written,
        max(tokens) filter (contains(name, '_5m')) as written_5m,
        max(tokens) filter (contains(name, '_1h')) as written_1h,
        max(tokens) filter ({{ named('reasoning|thoughts') }}) as reasoning,
        {%- for medium in ['audio', 'image', 'video'] %}
        {{ tokens_where(named('^(input|prompt|cached_modality).*' ~ medium)) }} as input_{{ medium }},
        {{ tokens_where(named('^(output|completion).*' ~ medium)) }} as output_{{ medium }},
        {{ tokens_where(named('cache.*' ~ medium)) }} as cache_{{ medium }}_read,
        {%- endfor %}
        nullif(max(regexp_extract(name, 'priority|flex')) filter (tokens > 0), '') as service_tier,
        any_value(usage_details) as usage_details
    from classed
    group by trace_id, span_key
),

readings as (
    select
        *,
        coalesce(written_5m, 0) + coalesce(written_1h, 0) as written_by_lifetime,
        case
            -- OpenAI's own counts, and LangChain's on the priority tier, already hold their parts.
            when is_openai or (total is null and plain_input >= priority_input) then 'plain'
            when total is null or total - coalesce(all_input, 0) - coalesce(all_output, 0) in (0, details) then 'sum'
            when total = plain_input + plain_output then 'plain'
            -- LangChain once gave cache writes under two names, and took both out of the input.
            when written = written_by_lifetime and written > 0 then 'total'
        end as reading
    from sums
)

select
    trace_id,
    span_key,
    reading is null as has_unreadable_usage,
    case reading when 'sum' then all_input when 'plain' then plain_input when 'total' then total - all_output end as input_tokens,
    case when reading = 'plain' then plain_output when reading is not null then all_output end as output_tokens,
    coalesce(cache_read, cached_modalities, try_cast({{ json_text('usage_details', [
        '$.prompt_tokens_details.cached_tokens', '$.input_tokens_details.cached_tokens'
    ]) }} as integer)) as cache_read_tokens,
    case
        when written = written_by_lifetime then written
        when coalesce(written, written_5m, written_1h) is not null then coalesce(written, 0) + written_by_lifetime
    end as cache_write_tokens,
    written_1h as cache_write_1h_tokens,
    reasoning as reasoning_tokens,
    coalesce(input_audio::varchar, {{ json_text('usage_details', ['$.prompt_tokens_details.audio_tokens']) }}) as input_audio_tokens,
    coalesce(output_audio::varchar, {{ json_text('usage_details', ['$.completion_tokens_details.audio_tokens']) }}) as output_audio_tokens,
    {%- for kind in media_kinds if not kind.endswith('_audio') %}
    {{ kind }} as {{ kind }}_tokens,
    {%- endfor %}
    service_tier
from readings
