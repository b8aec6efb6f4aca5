{#- Reports that share a response id and overlap in time are one call. This gives each later report's span_key,
    and the first's as kept_span_key. `scope` lists the other columns that they must share. -#}
{% macro twins_by_id(calls, scope=[]) -%}
{%- set same_id = scope + ['response_id'] -%}
with sharing_an_id as (
    select
        trace_id,
        span_id,
        span_key,
        start_ns,
        end_ns,
        response_id,
        -- Some proxies give every reply one id. Where calls that do not overlap share it, sizes must agree too.
        case when max(start_ns) over same_id > min(end_ns) over same_id then input_tokens end as size
    from {{ calls }}
    where response_id in (select response_id from {{ calls }} group by {{ same_id | join(', ') }} having count(*) > 1)
    window same_id as (partition by {{ same_id | join(', ') }})
),

firsts as (
    select
        *,
        coalesce(
            start_ns >= {{ latest_end_before('start_ns', 'end_ns', same_id + ['size'], 'trace_id, span_id') }}, true
        ) as is_first
    from sharing_an_id
)

select
    trace_id,
    span_key,
    last_value(case when is_first then span_key end ignore nulls) over (
        partition by {{ same_id | join(', ') }}, size order by start_ns, end_ns, trace_id, span_id
    ) as kept_span_key
from firsts
qualify not is_first
{%- endmacro %}
