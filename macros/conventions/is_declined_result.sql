{#- Whether a tool's result or error says that a person refused the call, or that it was cancelled. -#}
{% macro is_declined_result(text) -%}
    {%- set pattern = vocabulary.DECLINED ~ '|^' ~ vocabulary.RESULT_WRAPPING ~ '[\\w.]*CancelledError\\b' -%}
    coalesce(regexp_matches({{ text }}, {{ pattern | literal }}), false)
{%- endmacro %}
