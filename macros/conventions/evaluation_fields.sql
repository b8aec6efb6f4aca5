{#- The name, value and label in the JSON attributes of an evaluation event. -#}
{% macro evaluation_fields(attributes) -%}
    coalesce({{ json_text(attributes, ['$."gen_ai.evaluation.name"']) }}, '') as name,
    {{ json_text(attributes, ['$."gen_ai.evaluation.score.value"']) }} as value,
    {{ json_text(attributes, ['$."gen_ai.evaluation.score.label"']) }} as label
{%- endmacro %}
