{#- A text as a score from 0 to 1, or NULL. Decimal, so that a mean does not depend on the order of its rows. -#}
{% macro as_score(text) -%}
    case
        when lower({{ text }}) in ('true', 'pass', 'passed', 'yes', 'correct') then 1
        when lower({{ text }}) in ('false', 'fail', 'failed', 'no', 'incorrect') then 0
        when try_cast({{ text }} as double) between 0 and 1 then try_cast({{ text }} as double)
    end::decimal(18, 12)
{%- endmacro %}
