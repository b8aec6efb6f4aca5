-- One row per trace that an evaluation gives a score: the one named by `score_name`, or the only one that it has.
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
    select response_id, arg_min(trace_id, (start_ns, trace_id)) as trace_id
    from {{ ref('int_calls') }}
    where response_id in (select response_id from logged where judged_trace_id is null)
    group by response_id
),

evaluations as (
    select judged_trace_id as trace_id, judged_span_id, time_ns, name, value from {{ ref('stg_span_evaluations') }}
    union all
    select
        coalesce(judged_trace_id, by_span.trace_id, by_response.trace_id),
        coalesce(judged_span_id, response_id),
        time_ns,
        name,
        value
    from logged
    left join by_span using (judged_span_id)
    left join by_response using (response_id)
),

other_scales as (
    select name from evaluations group by name having {{ is_on_another_scale('value') }}
),

latest as (
    select trace_id, name, arg_max(value, (time_ns, value)) as value
    from evaluations
    where trace_id is not null{% if var('score_name') %} and name = {{ var('score_name') | literal }}{% endif %}
    group by trace_id, name, judged_span_id
)

select
    trace_id,
    list_sort(list(distinct name)) as names,
    case
        when len(names) = 1 and not bool_or(name in (from other_scales)) then avg({{ as_score('value') }})
    end::decimal(18, 12) as score,
    len(names) = 1 and score is null and count(value) > 0 as is_unreadable
from latest
group by trace_id
