{#- What one report of a call can supply to another. -#}
{% macro call_fields(also=[]) -%}
    {{- (['model', 'request_model', 'provider', 'service_tier', 'response_id', 'retry_reason', 'output_tokens',
        'reasoning_tokens', 'cache_read_tokens', 'cache_write_tokens', 'cache_write_1h_tokens'] + also) | join(' ') -}}
{%- endmacro %}

{#- Aggregates the other reports of a call: each field from the first that has it. -#}
{% macro first_reported(order, also=[]) -%}
    {%- for field in call_fields(also + ['input_tokens']).split() %}
    arg_min({{ field }}, {{ order }}) as {{ field }}{{ ',' if not loop.last }}
    {%- endfor %}
{%- endmacro %}

{#- The columns of `own`, with what it lacks taken from `other`. -#}
{% macro take_missing(own, other, also=[]) -%}
    {%- set cached -%}
        coalesce({{ own }}.cache_read_tokens, {{ other }}.cache_read_tokens, 0)
            + coalesce({{ own }}.cache_write_tokens, {{ other }}.cache_write_tokens, 0)
    {%- endset -%}
    {{ own }}.* replace (
        {%- for field in call_fields(also).split() %}
        coalesce({{ own }}.{{ field }}, {{ other }}.{{ field }}) as {{ field }},
        {%- endfor %}
        {#- A report that knew nothing of the cache may have left it out of its input. #}
        case
            when {{ own }}.input_tokens is null then {{ other }}.input_tokens
            when {{ own }}.input_tokens < {{ cached }}
                or {{ other }}.input_tokens = {{ own }}.input_tokens + {{ cached }}
                then {{ own }}.input_tokens + {{ cached }}
            else {{ own }}.input_tokens
        end as input_tokens
    )
{%- endmacro %}
