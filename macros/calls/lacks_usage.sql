{#- Whether a call's tokens are missing from the totals. One that failed and cost nothing used none. -#}
{% macro lacks_usage(calls) -%}
    ({{ calls }}.input_tokens is null and not ({{ calls }}.is_error and {{ calls }}.cost_usd is not distinct from 0))
{%- endmacro %}
