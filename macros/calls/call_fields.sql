{#- What one report of a call can supply to another, besides its input, as words. Within a trace, that includes
    which span holds the call's text. -#}
{% macro call_fields(with_text=false) -%}
    model request_model provider server_address service_tier response_id retry_reason
    output_tokens reasoning_tokens cache_read_tokens cache_write_tokens cache_write_1h_tokens media_tokens
    reported_cost_usd is_cached_reply has_streamed is_embedding routed_host settings_digest
    finish_reason error_kind first_token_ms
    {{ 'input_span_key input_digest reply_span_key' if with_text }}
{%- endmacro %}

{#- Aggregates the other reports of a call: each field from the first that has it. -#}
{% macro first_reported(order, with_text=false) -%}
    {%- for field in call_fields(with_text).split() %}
    arg_min({{ field }}, {{ order }}) as {{ field }},
    {%- endfor %}
    arg_min(input_tokens, {{ order }}) as input_tokens
{%- endmacro %}

{#- Those fields of `own`, with what it lacks taken from `other`. -#}
{% macro take_missing(own, other, with_text=false) -%}
    {%- set cached -%}
        coalesce({{ own }}.cache_read_tokens, {{ other }}.cache_read_tokens, 0)
            + coalesce({{ own }}.cache_write_tokens, {{ other }}.cache_write_tokens, 0)
    {%- endset -%}
    {%- for field in call_fields(with_text).split() %}
    coalesce({{ own }}.{{ field }}, {{ other }}.{{ field }}) as {{ field }},
    {%- endfor %}
    {#- A report with no cache counts may have left the cache out of its input. #}
    case
        when {{ own }}.input_tokens is null then {{ other }}.input_tokens
        when {{ own }}.input_tokens < {{ cached }} or {{ other }}.input_tokens = {{ own }}.input_tokens + {{ cached }}
            then {{ own }}.input_tokens + {{ cached }}
        else {{ own }}.input_tokens
    end as input_tokens
{%- endmacro %}
