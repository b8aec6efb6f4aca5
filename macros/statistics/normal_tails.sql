{#- The chance that a standard normal lies further from 0 than z, to within 0.3% of itself (Börjesson and Sundberg). -#}
{% macro normal_tails(z) -%}
    least(1, 0.7978845608 * exp(-(({{ z }}) ** 2) / 2) / (0.661 * ({{ z }}) + 0.339 * sqrt(({{ z }}) ** 2 + 5.51)))
{%- endmacro %}
