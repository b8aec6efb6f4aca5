{#- Nearest rank: the 95th percentile of 300 values is the 285th. The fraction is a decimal, so the rank is exact. -#}
{% macro percentile(value, fraction) -%}
    quantile_disc({{ value }}, {{ fraction }}::decimal(9, 8))
{%- endmacro %}

{% macro percentile_of_list(values, fraction) -%}
    list_aggregate({{ values }}, 'quantile_disc', {{ fraction }}::decimal(9, 8))
{%- endmacro %}
