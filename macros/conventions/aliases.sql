{#- The attribute keys that supply each field. The lowest priority is tried first, and a project's own come lowest. -#}
{% macro aliases() -%}
    select field, key, coalesce(is_apart, false) as is_apart, priority
    from {{ ref('attribute_aliases') }}
    {%- for name, keys in settings.attributes.items() %}
    {%- set field = name if name in ['span_type', 'plan_steps', 'stage', 'retry_reason'] else 'run.' ~ name %}
    {%- for key in keys %}
    union all select {{ field | literal }}, {{ key | literal }}, false, {{ loop.index - 1000 }}
    {%- endfor %}
    {%- endfor %}
    {%- for plan in settings.plans if 'attribute' in plan %}
    union all select 'plan_text', {{ plan.attribute | literal }}, false, {{ loop.index - 1000 }}
    {%- endfor %}
{%- endmacro %}

{#- An alias that ends in * matches every key that begins so. -#}
{% macro matches_alias(key, alias) -%}
    ({{ key }} = {{ alias }} or (ends_with({{ alias }}, '*') and starts_with({{ key }}, {{ alias }}[:-2])))
{%- endmacro %}

{#- The fields that are read from one attribute each. Those that may hold prompt text come first. -#}
{% macro text_fields() -%}
    input_messages system_instructions output_messages tool_definitions request_parameters provider_metadata
    span_input span_output plan_text
{%- endmacro %}

{% macro span_fields() -%}
    {{ text_fields() }} span_type plan_steps plan_attempt stage retry_reason kind operation error_type graph_namespace
    agent_name agent_tools function_id tool_name response_model request_model provider service_tier response_id
    input_tokens output_tokens total_tokens cache_read_tokens cache_write_tokens cache_write_5m_tokens
    cache_write_1h_tokens reasoning_tokens usage_details
{%- endmacro %}
