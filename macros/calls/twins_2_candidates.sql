{#- Failed calls have no id, so any two that overlap, from different instrumentations, may be twins.
    `together` is what else must hold of the `earlier` and the `later`. -#}
{% macro twin_candidates(calls, together, scope=[]) -%}
with failed as (
    select
        *,
        (start_ns, end_ns, trace_id, span_id) as position,
        -- Tells apart calls whose times are the same, so that they can pair off in one round.
        row_number() over (
            partition by {{ (scope + ['scope_name', 'start_ns', 'end_ns']) | join(', ') }} order by trace_id, span_id
        ) as copy
    from {{ calls }}
    where is_error and response_id is null
)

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
inner join failed as later on earlier.start_ns <= later.start_ns and later.start_ns < earlier.end_ns and {{ together }}
where earlier.position < later.position and earlier.scope_name != later.scope_name
{%- endmacro %}
