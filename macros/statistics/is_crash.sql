{#- Whether a run ended with nothing to score. -#}
{% macro is_crash(outcome) -%}
    ({{ outcome }} in ('failed', 'halted'))
{%- endmacro %}
