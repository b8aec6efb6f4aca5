{#- The share of runs for which a condition holds, leaving a paused run out of both sides. -#}
{% macro decided_rate(condition) -%}
    (count(*) filter ({{ condition }}) / nullif(count(*) filter (outcome is distinct from 'paused'), 0))
{%- endmacro %}
