{#- Some emitters write an embedding as any other model call, and only the model's name tells. -#}
{% macro is_embedding_model(model) -%}
    contains(lower({{ model }}), 'embed')
{%- endmacro %}
