{#- What `spans.attributes` shows in place of prompt text. -#}
{% macro text_marker() -%}
    '[text: see raw_spans]'
{%- endmacro %}
