{#- The UTC date on which a row of `runs` started. -#}
{% macro day_of_run() -%}
    {{ utc_day('epoch_ns(started_at)') }}
{%- endmacro %}
