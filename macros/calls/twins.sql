{#- Pairs the reports of one call: a row for each that gives way, with the one that is kept. It is used twice,
    within a trace before prompts are compared, and then across traces. -#}
{% macro twins(calls, within_trace) -%}
{%- set scope = ['trace_id'] if within_trace else [] -%}
{%- set by_id = scope + ['response_id'] -%}
with sharing_an_id as (
    select
        trace_id,
        span_id,
        span_key,
        start_ns,
        end_ns,
        response_id,
        -- An id that calls reuse, one after another, is a proxy's constant. Then sizes must agree too.
        case when max(start_ns) over same_id > min(end_ns) over same_id then input_tokens end as size
    from {{ calls }}
    where response_id in (select response_id from {{ calls }} group by {{ by_id | join(', ') }} having count(*) > 1)
    window same_id as (partition by {{ by_id | join(', ') }})
),

island_starts as (
    select
        *,
        coalesce(
            start_ns >= {{ latest_end_before('start_ns', 'end_ns', by_id + ['size'], 'trace_id, span_id') }}, true
        ) as is_first
    from sharing_an_id
),

by_id as (
    select
        trace_id,
        span_key,
        last_value(case when is_first then span_key end ignore nulls) over (
            partition by {{ by_id | join(', ') }}, size order by start_ns, end_ns, trace_id, span_id
        ) as kept_span_key
    from island_starts
),

failed as (
    select
        trace_id,
        span_key,
        scope_name,
        start_ns,
        end_ns,
        {{ 'false' if within_trace else 'is_alone' }} as is_alone,
        (start_ns, end_ns, trace_id, span_id) as position,
        -- Tells apart calls whose times are the same, so that they can pair off in one round.
        row_number() over (
            partition by {{ (scope + ['scope_name', 'start_ns', 'end_ns']) | join(', ') }} order by trace_id, span_id
        ) as copy
    from {{ calls }}
    where is_error and response_id is null and not has_twin
        {{- '' if within_trace else ' and exists (from ' ~ calls ~ ' where is_error and is_alone)' }}
),

candidates_0 as (
    select
        later.trace_id,
        later.span_key,
        earlier.span_key as kept_span_key,
        (
            later.start_ns - earlier.start_ns + abs(later.end_ns - earlier.end_ns) // 2,
            abs(later.copy - earlier.copy),
            earlier.position,
            later.position
        ) as distance
    from failed as earlier
    inner join failed as later
        on earlier.start_ns <= later.start_ns and later.start_ns < earlier.end_ns
        {{- ' and earlier.trace_id = later.trace_id' if within_trace }}
    where earlier.position < later.position and earlier.scope_name != later.scope_name
        {{- '' if within_trace else ' and (earlier.is_alone or later.is_alone)' }}
),

-- One to one: a pair stands when it is the closest for both of its spans. The rest try again without them.
{%- for round in range(3) %}
{%- if round %}
candidates_{{ round }} as (
    from candidates_{{ round - 1 }}
    where span_key not in (select unnest([span_key, kept_span_key]) from pairs_{{ round - 1 }})
        and kept_span_key not in (select unnest([span_key, kept_span_key]) from pairs_{{ round - 1 }})
),
{%- endif %}
pairs_{{ round }} as (
    select trace_id, span_key, kept_span_key
    from (
        from (select *, unnest([span_key, kept_span_key]) as member from candidates_{{ round }})
        qualify row_number() over (partition by member order by distance) = 1
    )
    group by all
    having count(*) = 2
){{ ',' if not loop.last }}
{%- endfor %}

from by_id where span_key != kept_span_key
{%- for round in range(3) %}
union all from pairs_{{ round }}
{%- endfor %}
{%- endmacro %}
