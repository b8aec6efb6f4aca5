-- One row per report of a call that is counted in another trace, with what it can supply to the report there.
{{ config(materialized='table') }}

{#- Clocks differ, so a proxy's report may start first. Of each set of twins, the run's own is kept all the same. #}
{%- macro keeping_the_runs(twins) %}
    select
        span_key,
        first_value(span_key) over (
            partition by first_span_key
            order by has_sign_of_agent is not true, is_alone, calls.start_ns, calls.end_ns, trace_id, span_id
        ) as kept_span_key
    from (select distinct kept_span_key as first_span_key, unnest([span_key, kept_span_key]) as span_key from ({{ twins }}))
    inner join calls using (span_key)
    left join {{ ref('int_traces') }} using (trace_id)
    qualify span_key != kept_span_key
{%- endmacro %}

with calls as not materialized (
    select *, hash(trace_id, span_id) as span_key from {{ ref('int_calls') }}
),

by_id as (
    {{ keeping_the_runs(twins_by_id('calls')) }}
),

unpaired as (
    -- Only a call that is alone in its trace is sought in another, and only if there are two instrumentations.
    -- In most stores that leaves nothing to sort.
    select *
    from calls
    anti join by_id using (span_key)
    where not has_twin and (select bool_or(is_alone) and min(emitter) != max(emitter) from calls)
),

candidates as (
    {{ twin_candidates('unpaired', together='(earlier.is_alone or later.is_alone)') }}
),

twins as (
    select span_key, kept_span_key from by_id
    union all
    {{ keeping_the_runs(pair_off('candidates')) }}
)

select
    calls.trace_id,
    calls.span_id,
    calls.call_number,
    calls.start_ns,
    calls.is_alone,
    calls.input_tokens,
    {%- for field in call_fields().split() %}
    calls.{{ field }},
    {%- endfor %}
    kept.trace_id as kept_trace_id,
    kept.call_number as kept_call_number
from twins
inner join calls on twins.span_key = calls.span_key
inner join calls as kept on twins.kept_span_key = kept.span_key
