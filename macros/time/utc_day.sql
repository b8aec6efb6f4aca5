{#- The UTC date of a time in nanoseconds, whatever the session's time zone. -#}
{% macro utc_day(nanoseconds) -%}
    (date '1970-01-01' + ({{ nanoseconds }} // 86400000000000)::integer)
{%- endmacro %}
