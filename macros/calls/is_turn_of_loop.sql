{#- Whether a row of `llm_calls` counts towards a framework's limit on steps. A failed call and an embedding do not. -#}
{% macro is_turn_of_loop() -%}
    is_error is not true and not coalesce({{ is_embedding_model('model') }}, false)
{%- endmacro %}
