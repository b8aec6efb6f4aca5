{#- Whether a text is an emitter's placeholder, or ends in its mark for having been cut. -#}
{% macro is_withheld(text) -%}
    (
        (
            strlen({{ text }}) < 40
                and regexp_full_match(
                    {{ text }}, '(?i)\s*"?(__|<|\[)(redacted|elided|omitted|hidden|scrubbed)[^"]*(__|>|\])"?\s*'
                )
        )
        {%- for mark in ['[truncated]', '<truncated>', '[TRUNCATED]', '(truncated)'] %}
        or ends_with({{ text }}, '{{ mark }}')
        {%- endfor %}
    )
{%- endmacro %}
