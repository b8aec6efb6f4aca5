-- One row per span that says a guardrail was triggered. The guardrail's name is the flag's id and its kind.
{{ config(materialized='ephemeral') }}

-- Materialized, or DuckDB would apply the last filter first, and parse the output of every span.
with guardrails as materialized (
    select
        trace_id,
        span_key,
        -- The OpenAI Agents SDK names the guardrail only in the error that it raises on another span.
        nullif(regexp_extract(error_message, 'Guardrail tripwire triggered.*?guardrail\W+([^''"]+)', 1), '') as tripped,
        coalesce(tripped, rare['guardrail_name'], name) as kind,
        lower(coalesce(
            rare['guardrail_status'],
            if(rare['guardrail_passed'] = 'false', 'failed', null),
            {{ json_text('span_output', ['$.triggered', '$.tripwire_triggered', '$.action']) }},
            if({{ json_text('span_output', ['$.validation_passed', '$.passed']) }} = 'false', 'failed', null),
            if(span_output = 'fail', 'failed', null)
        )) as status
    from {{ ref('stg_spans') }}
    where role = 'guardrail' or contains(error_message, 'Guardrail tripwire triggered')
)

select
    guardrails.trace_id,
    kind as flag_id,
    kind,
    tree.stage as raised_by,
    -- A check that failed may have been only logged, so its effect is unknown.
    case
        when tripped is not null or status in ('true', 'guardrail_intervened') or try_cast(status as integer) > 0 then true
        when status = 'guardrail_flagged' then false
    end as changed,
    case when changed then 'blocked' end as effect
from guardrails
inner join {{ ref('int_span_tree') }} as tree using (span_key)
where (changed is not null or status = 'failed') and not tree.is_judge
