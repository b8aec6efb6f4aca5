{#- An end of the 95% Wilson interval of a share: -1 for the low end, 1 for the high. It holds at 0 and at 1. -#}
{% macro wilson(share, trials, side) -%}
    round(
        (
            ({{ share }}) * ({{ trials }}) + 1.9208 + {{ side }} * 1.96 * sqrt(
                greatest(0, ({{ share }}) * (1 - ({{ share }})) * ({{ trials }})) + 0.9604
            )
        )
            / (({{ trials }}) + 3.8416),
        9
    )
{%- endmacro %}
