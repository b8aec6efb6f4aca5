{#- The share of all 56-bit numbers that are at least this one, given as its leading hex digits. -#}
{% macro share_above(hex_digits) -%}
    (1 - ('0x' || rpad({{ hex_digits }}, 14, '0'))::bigint / pow(2, 56))
{%- endmacro %}
