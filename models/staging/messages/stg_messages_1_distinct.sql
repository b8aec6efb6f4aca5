-- One row per distinct message of a trace, with every place where it was sent or given.
-- A loop sends its whole history each turn, so from here on the work is a small part of the input.
{{ config(materialized='ephemeral') }}

with documents as (
    {%- for direction in ['input', 'output'] %}
    select trace_id, span_key, '{{ direction }}' as direction, 1 as section, {{ direction }}_messages as messages
    from {{ ref('stg_spans') }}
    where role = 'llm' and starts_with({{ direction }}_messages, '[')
    union all by name
    {%- endfor %}
    {{ union_of_emitters('stg_message_documents') }}
),

lists as (
    -- JSON that a length limit cut short reads as one message with nothing in it.
    select trace_id, span_key, direction, section, coalesce(try(json_extract(messages, '$[*]')), ['{}'::json]) as messages
    from documents
),

messages as (
    select trace_id, span_key, direction, section, unnest(messages) as message, generate_subscripts(messages, 1) as number
    from lists
)

select
    trace_id,
    any_value(message) as message,
    list({span_key: span_key, direction: direction, section: section::integer, message: number::integer}) as places
from messages
group by trace_id, hash(message)
