{#- Nearest rank: the 95th percentile of 300 values is the 285th. The fraction is a decimal, so the rank is exact. -#}
{% macro percentile(value, fraction) -%}
    quantile_disc({{ value }}, {{ fraction }}::decimal(9, 8))
{%- endmacro %}

{#- The least value at or below which this fraction of the rows' `sampling_weight` lies. -#}
{% macro weighted_percentile(value, fraction) -%}
    {{ percentile_of_lists('list(' ~ value ~ ')', 'list(sampling_weight)', fraction) }}
{%- endmacro %}

{#- The same, from rows that each have a list of values. -#}
{% macro percentile_of_parts(values, fraction) -%}
    {%- set weights = 'flatten([repeat([part[1]], part[2]) for part in list((sampling_weight, coalesce(len(' ~ values ~ '), 0)))])' -%}
    {{ percentile_of_lists('flatten(list(' ~ values ~ '))', weights, fraction) }}
{%- endmacro %}

{#- The same, from aggregates that list the values and their weights in one order. DuckDB has no weighted quantile, so
    this sorts the weights by value, and finds by halving how many of them together fall short of the fraction. -#}
{% macro percentile_of_lists(values, weights, fraction) -%}
    if(
        {{ is_evenly_sampled() }},
        list_aggregate({{ values }}, 'quantile_disc', {{ fraction }}::decimal(9, 8)),
        list_sort({{ values }})[1 + [
            list_reduce(
                [1 << power for power in range(length(bin(len(sorted))) - 1, -1, -1)],
                lambda short, step: if(
                    list_sum(sorted[:short + step]) / list_sum(sorted) < {{ fraction }} - 1e-12, short + step, short
                ),
                0
            )
            for sorted in [list_select({{ weights }}, list_grade_up({{ values }}))[:list_count({{ values }})]]
        ][1]]
    )
{%- endmacro %}
