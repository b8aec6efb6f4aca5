-- One row per evaluation of a trace, as it was given: an event, an annotation, a product's score or a label's column.
{{ config(materialized='table') }}

with logged as (
    select * from {{ ref('stg_logged_evaluations') }}
),

by_span as (
    select span_id as judged_span_id, min(trace_id) as trace_id
    from {{ ref('spans') }}
    where span_id in (select judged_span_id from logged where judged_trace_id is null)
    group by span_id
    having count(*) = 1
),

by_response as (
    select response_id, arg_min(trace_id, (start_ns, trace_id)) as trace_id, arg_min(span_id, (start_ns, trace_id)) as span_id
    from {{ ref('int_calls') }}
    where response_id in (select response_id from logged where judged_trace_id is null)
    group by response_id
),

given as (
    select judged_trace_id as trace_id, judged_span_id as span_id, time_ns, name, value, label, null::bigint as label_number
    from {{ ref('stg_span_evaluations') }}
    where is_of_conversation is not true
    union all
    select
        coalesce(judged_trace_id, by_span.trace_id, by_response.trace_id),
        coalesce(judged_span_id, by_response.span_id),
        time_ns,
        name,
        value,
        label,
        null
    from logged
    left join by_span using (judged_span_id)
    left join by_response using (response_id)
    union all
    select matches.trace_id, null, null, rating.key, rating.value, null, label_number
    from {{ ref('int_label_matches') }} as matches
    inner join (select label_number, unnest(ratings) as rating from {{ ref('stg_labels') }}) using (label_number)
),

typed as (
    select *, {{ number_and_word() }} from given where trace_id is not null
),

distinct_evaluations as (
    -- An export may hold one evaluation in two forms.
    select trace_id, span_id, name, number, word, max(time_ns) as time_ns, max(label_number) as label_number
    from typed
    group by trace_id, span_id, name, number, word
),

other_scales as (
    select name
    from distinct_evaluations
    group by name
    having {{ is_on_another_scale('number') }} and not {{ is_configured_score('name') }}
)

select
    trace_id,
    name,
    number as value,
    word as label,
    span_id,
    {{ as_timestamp('time_ns') }} as evaluated_at,
    case when name not in (from other_scales) then {{ evaluation_score() }} end as score,
    label_number is not null as is_from_label,
    row_number() over (
        partition by trace_id, name, span_id order by label_number desc nulls last, time_ns desc nulls last, number desc, word desc
    ) = 1 as is_latest
from distinct_evaluations
order by trace_id, name, span_id, value, label
