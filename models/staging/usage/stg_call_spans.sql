-- One row per span that is a model call or reports usage. Input includes the cache, and output includes reasoning.
{{ config(materialized='ephemeral') }}

with parts as (
    select
        *,
        greatest(
            cache_write_tokens, cache_write_1h_tokens, cache_write_5m_tokens + coalesce(cache_write_1h_tokens, 0)
        ) as written,
        coalesce(cache_read_tokens, 0) + coalesce(written, 0) as cached,
        total_tokens - input_tokens - output_tokens as unexplained,
        -- A total that is larger by just these parts shows that they were left out.
        cached > input_tokens or unexplained in (cached, cached + reasoning_tokens) as shows_cache_apart,
        excludes_cache or shows_cache_apart as adds_cache,
        excludes_reasoning or reasoning_tokens > output_tokens
            or unexplained in (reasoning_tokens, cached + reasoning_tokens) as adds_reasoning,
        -- Gemini's total includes its thoughts, even where no count of them is given.
        case
            when contains(model, 'gemini') and reasoning_tokens is null
                then unexplained - if(adds_cache and unexplained >= cached, cached, 0)
            else 0
        end as thoughts,
        -- Audio that does not fit in the uncached input must have been cached, whether or not that is reported.
        greatest(
            cache_audio_read_tokens, input_audio_tokens + if(adds_cache, 0, cached) - input_tokens, 0
        ) as cached_audio,
        -- No request is empty, so all zeros is how some emitters say that they do not know.
        greatest(input_tokens, output_tokens, cached) > 0
            and coalesce(input_tokens, output_tokens) is not null as has_usage
    from {{ ref('stg_usage') }}
)

select
    trace_id,
    span_id,
    span_key,
    start_ns,
    end_ns,
    name,
    scope_name,
    -- Some formats drop the scope. Two instrumentations still name their spans differently.
    coalesce(nullif(scope_name, 'langfuse.export'), name) as emitter,
    is_error,
    coalesce(role in ('llm', 'media'), false) as is_llm,
    case when role in ('embedding', 'media') or {{ is_embedding_model('model') }} then true end as is_embedding,
    has_usage,
    model,
    request_model,
    provider,
    server_address,
    service_tier,
    routed_host,
    settings_digest,
    response_id,
    retry_reason,
    case when has_usage then input_tokens + if(adds_cache, cached, 0) + coalesce(compaction_input_tokens, 0) end as input_tokens,
    case when has_usage then
        coalesce(output_tokens, if(role = 'embedding', 0, null)) + coalesce(compaction_output_tokens, 0)
            + coalesce(if(adds_reasoning, reasoning_tokens, null), greatest(thoughts, 0))
    end as output_tokens,
    case when has_usage then reasoning_tokens end as reasoning_tokens,
    case when has_usage then cache_read_tokens end as cache_read_tokens,
    case when has_usage then written end as cache_write_tokens,
    case when has_usage then cache_write_1h_tokens end as cache_write_1h_tokens,
    case when has_usage and greatest({{ media_kinds | join('_tokens, ') }}_tokens) > 0 then {
        {%- for kind in media_kinds %}
        {{ kind }}: coalesce({{ 'cached_audio' if kind == 'cache_audio_read' else kind ~ '_tokens' }}, 0)::integer,
        {%- endfor %}
    } end as media_tokens,
    -- Calls with the same source report their usage in the same way. A framework may name itself as every model's provider.
    hash(emitter, scope_version, provider, regexp_extract(lower(model), '([a-z]+)[^/]*$', 1)) as usage_source,
    case
        -- A call whose convention is known to leave the cache out proves nothing of the emitter's other calls.
        when not has_usage or cached = 0 or excludes_cache then null
        -- An emitter whose totals show what it leaves out says so for each call by itself.
        when unexplained > 0 then null
        -- Calls that name no provider may have gone to several, each with its own way.
        when provider is null then null
        when shows_cache_apart and input_tokens > 0 then 'shown apart'
        when adds_cache is not true then 'taken as included'
    end as cache_reading,
    reported_cost_usd,
    is_cached_reply,
    has_streamed,
    finish_reason,
    error_kind,
    first_token_ms,
    missing_input,
    -- No rule above makes the parts add up to the emitter's own total.
    has_unreadable_usage or coalesce(
        has_usage and total_tokens > 0 and thoughts <= 0
            and unexplained not in (0, cached, coalesce(reasoning_tokens, 0), cached + coalesce(reasoning_tokens, 0)),
        false
    ) as contradicts_its_total
from parts
left join {{ ref('stg_call_endings') }} using (trace_id, span_key)
