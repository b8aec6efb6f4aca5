{#- What stored tables know a text by. With `trace_id`, it finds the text in int_texts. -#}
{% macro text_digest(text) -%}
    case when {{ text }} is not null then hash({{ text }}) end
{%- endmacro %}

{#- What a slice knows a text by: one number for the text and its trace. -#}
{% macro text_key(text) -%}
    case when {{ text }} is not null then hash(trace_id, {{ text }}) end
{%- endmacro %}
