{#- Numbers and names as they read in a sentence. Each gives NULL for NULL. -#}

{#- A share as a percentage that is 0% or 100% only when it is exactly that. -#}
{% macro say_percent(share) -%}
    case
        when ({{ share }}) > 0 and ({{ share }}) < 0.001 then 'under 0.1%'
        when ({{ share }}) > 0.999 and ({{ share }}) < 1 then 'over 99.9%'
        else replace(
            printf(if(({{ share }}) between 0.095 and 0.99, '%.0f%%', '%.1f%%'), 100 * ({{ share }})::double),
            '.0%',
            '%'
        )
    end
{%- endmacro %}

{#- Two significant figures, or the whole number from 10 up. -#}
{% macro say_number(value) -%}
    format(if(abs({{ value }}) >= 10, '{:,.0f}', '{:.2g}'), ({{ value }})::double)
{%- endmacro %}

{% macro say_usd(amount) -%}
    if(
        ({{ amount }}) < 0.005,
        'under a cent',
        format(if(({{ amount }}) >= 100, '${:,.0f}', '${:.2f}'), ({{ amount }})::double)
    )
{%- endmacro %}

{#- The report sets what is between backticks as a name. -#}
{% macro say_name(name) -%}
    ('`' || if(length({{ name }}) > 60, left({{ name }}, 39) || '…' || right({{ name }}, 20), {{ name }}) || '`')
{%- endmacro %}

{#- The interval of a difference in score. Tasks that all agree give one of no width, which is not certainty. -#}
{% macro say_score_interval(low, high, tasks) -%}
    if(
        ({{ high }}) - ({{ low }}) < 1e-9,
        format(
            'All {:,} paired tasks differ by the same amount, so there is no interval; other tasks may not.',
            {{ tasks }}
        ),
        format(
            '95% interval {} to {} points of 100, on {:,} paired tasks.',
            {{ say_number('100 * ' ~ low) }}, {{ say_number('100 * least(1, ' ~ high ~ ')') }}, {{ tasks }}
        )
    )
{%- endmacro %}
