-- One row per call that has JSON about it, with the fields that json_aliases finds there.
{{ config(materialized='ephemeral') }}
{%- set aliases = seed_rows('json_aliases') %}
{%- set request_keys = [] %}
{%- for row in aliases if row.document == 'request' %}
    {%- do request_keys.append(row.path.split('.')[-1]) %}
{%- endfor %}

with calls as (
    select
        trace_id,
        span_key,
        request_parameters,
        provider_metadata,
        rare['cost_details'] as cost_details,
        case
            when starts_with(output_messages, '{') then output_messages
            when role = 'llm' and starts_with(span_output, '{') then span_output
        end as reply,
        -- A reply may be the model's own JSON, in which `model` could be a car's and `id` an invoice's.
        case
            when regexp_matches(
                reply,
                '"(usage|usage_metadata|generations|stop_reason|response_metadata)"'
                    || '|"choices":\s*\[\s*[{\]]|"object":\s*"(chat\.completion|text_completion|response)'
            ) then reply
        end as response,
        case when starts_with(input_messages, '{') then input_messages else span_input end as whole_input,
        -- A request holds every message, so it is parsed only if it has something to give.
        case when regexp_matches(whole_input, '"({{ request_keys | join('|') }})"') then whole_input end as request
    from {{ ref('stg_spans') }}
    where role = 'llm' or has_counts
),

found as (
    select
        trace_id,
        span_key,
        {%- for document, rows in aliases | groupby('document') %}
        try(json_extract_string({{ document }}, {{ rows | map(attribute='path') | list | literal }})) as {{ document }},
        {%- endfor %}
    from calls
    where coalesce({{ aliases | map(attribute='document') | unique | join(', ') }}) is not null
)

select
    trace_id,
    span_key,
    {%- for field, rows in aliases | groupby('field') %}
    coalesce(
        {%- for row in rows %}
        {%- set place = (aliases | selectattr('document', '==', row.document) | list).index(row) + 1 %}
        {{- row.document }}[{{ place }}]{{ ', ' if not loop.last }}
        {%- endfor -%}
    ) as {{ field }},
    {%- endfor %}
from found
