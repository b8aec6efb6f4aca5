{#- How far a difference could be off, from how far each of its two figures could be. -#}
{% macro joint_margin(first, second, correlation=0) -%}
    sqrt(greatest(0, ({{ first }}) ** 2 + ({{ second }}) ** 2 - 2 * {{ correlation }} * ({{ first }}) * ({{ second }})))
{%- endmacro %}
