{#- Pairs candidates one to one. A pair stands when it is the closest for both of its spans, and the rest try again
    without them. -#}
{% macro pair_off(candidates) -%}
{%- set rounds = 3 -%}
with candidates_1 as (from {{ candidates }}),
{%- for round in range(1, rounds + 1) %}
pairs_{{ round }} as (
    select trace_id, span_key, kept_span_key
    from (
        from (select *, unnest([span_key, kept_span_key]) as member from candidates_{{ round }})
        qualify row_number() over (partition by member order by distance) = 1
    )
    group by all
    having count(*) = 2
)
{%- if not loop.last %},
candidates_{{ round + 1 }} as (
    from candidates_{{ round }}
    where span_key not in (select unnest([span_key, kept_span_key]) from pairs_{{ round }})
        and kept_span_key not in (select unnest([span_key, kept_span_key]) from pairs_{{ round }})
),
{%- endif %}
{%- endfor %}
{% for round in range(1, rounds + 1) %}{{ 'union all ' if not loop.first }}from pairs_{{ round }} {% endfor %}
{%- endmacro %}
