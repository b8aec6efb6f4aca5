{#- What a finding that compares adds to its uncertainty. -#}
{% macro say_allowed_for(comparisons) -%}
    if({{ comparisons }} > 1, format(' It holds after allowing for {:,} comparisons.', {{ comparisons }}), '')
{%- endmacro %}
