{#- Whether a tool returned its failure instead of raising it. `{"error": null}` and "Errors: none" are no failures. -#}
{% macro is_error_result(text) -%}
    coalesce(
        regexp_matches({{ text }}, '^\s*((Error|ERROR)([^sS]|$)|An error occurred while running the tool)')
        or case when regexp_matches({{ text }}, '^\s*\{') and regexp_matches({{ text }}, '(?i)error"') then
            lower({{ json_text(text, ['$.error']) }}) not in ('', 'none', 'null', 'false', '0', '[]', '{}')
            or {{ json_text(text, ['$.isError', '$.is_error']) }} = 'true'
            or lower({{ json_text(text, ['$.status']) }}) = 'error'
        end,
        false
    )
{%- endmacro %}
