-- One row per call that another trace reported first, with what it can supply to that report.
{{ config(materialized='table') }}

with calls as not materialized (
    select *, hash(trace_id, span_id) as span_key from {{ ref('int_calls') }}
),

unpaired as (
    -- Most stores have no failed call alone in its trace, and then nothing is sorted.
    select * from calls where not has_twin and exists (from calls where is_error and is_alone)
),

candidates as (
    -- Two runs that merely fail together are not twins, so one of the two must be alone in its trace.
    {{ twin_candidates('unpaired', '(earlier.is_alone or later.is_alone)') }}
),

twins as (
    select span_key, kept_span_key from ({{ twins_by_id('calls') }})
    union all
    select span_key, kept_span_key from ({{ pair_off('candidates') }})
)

select
    calls.trace_id,
    calls.span_id,
    calls.start_ns,
    calls.is_alone,
    calls.input_tokens,
    {%- for field in call_fields().split() %}
    calls.{{ field }},
    {%- endfor %}
    kept.trace_id as kept_trace_id,
    kept.span_id as kept_span_id
from twins
inner join calls on twins.span_key = calls.span_key
inner join calls as kept on twins.kept_span_key = kept.span_key
