{#- One fact from a map of those that a run states, or else what run_facts gives for it. -#}
{% macro stated_fact(facts, name) -%}
    {%- set row = seed_rows('run_facts') | selectattr('fact', '==', name) | first -%}
    coalesce({{ facts }}['{{ name }}'], {{ (row.when_absent or none) | literal }})
{%- endmacro %}
