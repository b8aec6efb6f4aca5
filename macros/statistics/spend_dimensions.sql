{#- What may explain a jump in spend, besides a run's attributes, as a list with the most telling first. -#}
{% macro spend_dimensions() -%}
    ['model', 'stage', 'design', 'release', 'user']
{%- endmacro %}
