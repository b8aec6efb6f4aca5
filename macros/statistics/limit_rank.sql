{#- The rank, in a sorted sample, of an end of a percentile's 95% interval: -1 for the low end, 1 for the high.
    The count below the percentile is binomial whatever the values are, so p95 of 200 lies from the 184th to the 197th. -#}
{% macro limit_rank(sample, fraction, side) -%}
    least({{ sample }}, greatest(1, {{ 'ceil' if side == 1 else 'floor' }}(
        {{ sample }} * {{ fraction }} + 0.5 + 0.4736 * (1 - 2 * {{ fraction }})
            + {{ side }} * 1.96 * sqrt({{ sample }} * {{ fraction }} * (1 - {{ fraction }}))
    )))::bigint
{%- endmacro %}
