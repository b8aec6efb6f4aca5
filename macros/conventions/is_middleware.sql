{#- The hooks of a LangChain agent's middleware. -#}
{% macro is_middleware(name) -%}
    regexp_matches({{ name }}, '\.(before|after)_(agent|model)$|\.a?wrap_(model|tool)_call$')
{%- endmacro %}
