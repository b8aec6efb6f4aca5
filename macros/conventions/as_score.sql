{#- A text as a score from 0 to 1, or NULL. Decimal, so that a mean does not depend on the order of its rows. -#}
{% macro as_score(text) -%}
    case
        {%- for score, words in vocabulary.SCORES.items() %}
        when lower(trim({{ text }})) in {{ words | literal }} then {{ score }}
        {%- endfor %}
        when try_cast({{ text }} as double) between 0 and 1 then try_cast({{ text }} as double)
    end::decimal(18, 12)
{%- endmacro %}
