{#- An alias that ends in * matches every key that begins so. -#}
{% macro matches_alias(key, alias) -%}
    ({{ key }} = {{ alias }} or (ends_with({{ alias }}, '*') and starts_with({{ key }}, {{ alias }}[:-2])))
{%- endmacro %}
