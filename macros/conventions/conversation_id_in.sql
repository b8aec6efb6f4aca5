{#- The id of the conversation that an event or a log record is about. -#}
{% macro conversation_id_in(attributes) -%}
    {{ json_text(attributes, ['$."gen_ai.conversation.id"', '$."session.id"']) }}
{%- endmacro %}
