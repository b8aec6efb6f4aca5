{#- A text as an outcome: completed, failed, halted or paused. NULL for any other word. -#}
{% macro as_outcome(text) -%}
    case
        {%- for outcome, words in vocabulary.OUTCOMES.items() %}
        when lower(trim({{ text }})) in {{ words | literal }} then {{ outcome | literal }}
        {%- endfor %}
    end
{%- endmacro %}
