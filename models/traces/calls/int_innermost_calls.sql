-- One row per call as far as nesting can tell: the innermost span with usage, filled in from the spans around it.
{{ config(materialized='ephemeral') }}
{%- set also = ['input_span_key', 'reply_span_key'] %}

with captured as (
    select
        span_key,
        any_value(span_key) filter (direction = 'input' and position.section > 0) as input_span_key,
        any_value(span_key) filter (direction = 'output') as reply_span_key
    from {{ ref('stg_message_blocks') }}
    group by span_key
),

reports as (
    select calls.*, tree.* exclude (trace_id, span_key), captured.input_span_key, captured.reply_span_key
    from {{ ref('stg_call_spans') }} as calls
    inner join {{ ref('int_span_tree') }} as tree using (span_key)
    left join captured using (span_key)
),

below as (
    select
        usage_span_key as span_key,
        count(*) filter (has_usage and not is_apart) as with_usage,
        count(*) filter (not has_usage and not is_apart and not is_error) as answered,
        count(*) filter (not has_usage and not is_apart and is_error) as failed,
        sum(input_tokens) as input_tokens
    from reports
    where usage_span_key is not null
    group by usage_span_key
),

cut_off as (
    -- When a span in between never came, an agent's total has nothing below it but the calls are still in its time.
    select agents.span_key
    from reports as agents
    semi join reports as calls
        on agents.trace_id = calls.trace_id and calls.start_ns >= agents.start_ns and calls.end_ns <= agents.end_ns
        and calls.is_llm and calls.has_usage and calls.usage_span_key is null and calls.trace_id in (
            select trace_id from {{ ref('int_span_tree') }} where is_orphan
        )
    where not agents.is_llm
),

with_usage as (
    select reports.*
    from reports
    left join below using (span_key)
    anti join cut_off using (span_key)
    where reports.has_usage
        and coalesce(below.with_usage, 0) = 0
        -- A total that is exactly that of the calls below does cover them, even if they are apart.
        and (reports.is_llm or reports.input_tokens is distinct from coalesce(below.input_tokens, -1))
        -- An agent whose calls all failed used nothing; what it reports is left over from its earlier runs.
        and (reports.is_llm or coalesce(below.failed = 0 or below.answered > 0, true))
),

without_usage as (
    select
        reports.*,
        above.span_key is not null
            and not reports.is_apart
            and (above.is_error or not reports.is_error) as is_absorbed
    from reports
    left join with_usage as above on reports.usage_span_key = above.span_key
    where reports.is_llm and not reports.has_usage
        and reports.span_key not in (select reporter_span_key from reports where reporter_span_key is not null)
),

counted as (
    from with_usage
    union all
    select * exclude (is_absorbed) from without_usage where not is_absorbed
),

absorbed as (
    select usage_span_key as span_key, count(*) as requests from without_usage where is_absorbed group by usage_span_key
),

wrappers as (
    select outer_span_key, {{ first_reported('(-start_ns, span_id)', also) }}
    from reports
    anti join counted using (span_key)
    where is_llm
    group by outer_span_key
),

sharing as (
    select
        outer_span_key,
        arg_max(span_key, (start_ns, span_id)) as last_span_key,
        count(*) filter (not is_error) as answered
    from counted
    semi join wrappers using (outer_span_key)
    group by outer_span_key
),

lenders as (
    -- A wrapper around several calls describes none of them, but for the model.
    select counted.span_key, wrappers.* replace (
        {%- for field in call_fields(also + ['input_tokens']).split() if field not in [
            'model', 'request_model', 'provider'
        ] %}
        if(
            sharing.answered <= 1 and counted.span_key = sharing.last_span_key, wrappers.{{ field }}, null
        ) as {{ field }}{{ ',' if not loop.last }}
        {%- endfor %}
    )
    from counted
    inner join wrappers using (outer_span_key)
    inner join sharing using (outer_span_key)
),

agents as (
    select span_key, coalesce(response_model, request_model) as model from {{ ref('stg_spans') }} where role = 'agent'
),

filled as (
    select {{ take_missing('counted', 'lenders', also) }} from counted left join lenders using (span_key)
)

select
    filled.* exclude (
        is_root,
        is_orphan,
        is_on_last_chain,
        reporter_span_key,
        usage_span_key,
        is_apart,
        outer_span_key,
        repeats_tool,
        has_usage, is_llm, is_cut_short
    ) replace (coalesce(filled.model, agents.model) as model),
    coalesce(absorbed.requests, 1)::integer as requests,
    false as has_twin
from filled
left join absorbed using (span_key)
left join agents on filled.agent_span_key = agents.span_key
