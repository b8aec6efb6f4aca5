{#- Aggregates `runs` to the share of their measured input that these parts make, each a column's name less its unit.
    Text can be compared though no call reports its usage, and the share is then of characters. -#}
{% macro share_of_input(parts) -%}
    coalesce(
        {%- for unit in ['tokens', 'chars'] %}
        {{ safe_divide(
            'sum(' ~ parts | join('_' ~ unit ~ ' + ') ~ '_' ~ unit ~ ')', 'sum(runs.measured_input_' ~ unit ~ ')'
        ) }}{{ ',' if not loop.last }}
        {%- endfor %}
    )
{%- endmacro %}
