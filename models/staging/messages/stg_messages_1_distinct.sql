-- One row per distinct message of a trace, with every place where it was sent or given.
-- A loop sends its whole history each turn, so from here on the work is a small part of the input.
{{ config(materialized='ephemeral') }}
{%- set long_bytes = 20000 %}

with documents as not materialized (
    {%- for direction in ['input', 'output'] %}
    select trace_id, span_key, '{{ direction }}' as direction, 1 as section, {{ direction }}_messages as messages
    from {{ ref('stg_spans') }}
    where (role = 'llm'{% if direction == 'input' %} or rare['held_for'] is not null{% endif %}) and starts_with({{ direction }}_messages, '[')
    union all by name
    {%- endfor %}
    {{ union_of_emitters('stg_message_documents') }}
),

cut as (
    -- Parsing a loop's every history takes eight times their size in memory, so a long one is first cut as plain text.
    select
        * exclude (messages),
        string_split(messages, if(starts_with(messages, '[{"role": '), '}, {"role":', '},{"role":')) as pieces
    from documents
    where strlen(messages) > {{ long_bytes }}
),

parsed_pieces as materialized (
    select
        trace_id,
        try(json_extract(if(is_first, '', '[{"role":') || piece || if(is_last, '', '}]'), '$[*]')) as messages,
        places
    from (
        select
            trace_id,
            number = 1 as is_first,
            number = piece_count as is_last,
            any_value(piece) as piece,
            list({span_key: span_key, direction: direction, section: section::integer, message: number::integer}) as places
        from (
            select * exclude (pieces), unnest(pieces) as piece, generate_subscripts(pieces, 1) as number, len(pieces) as piece_count
            from cut
        )
        group by trace_id, hash(piece), is_first, is_last
    )
),

cut_wrongly as (
    -- If each piece is one whole message, the cuts fell between messages. If not, the list is parsed whole.
    select distinct trace_id, unnest(places).span_key as span_key from parsed_pieces where len(messages) is distinct from 1
),

lists as (
    -- JSON that a length limit cut short reads as one message with nothing in it.
    select trace_id, span_key, direction, section, coalesce(try(json_extract(messages, '$[*]')), ['{}'::json]) as messages
    from documents
    where coalesce(strlen(messages), 0) <= {{ long_bytes }} or span_key in (select span_key from cut_wrongly)
),

messages as (
    select trace_id, span_key, direction, section, unnest(messages) as message, generate_subscripts(messages, 1) as number
    from lists
    union all
    select trace_id, place.span_key, place.direction, place.section, placed.message, place.message
    from (
        select trace_id, messages[1] as message, unnest(places) as place from parsed_pieces semi join cut_wrongly using (trace_id)
    ) as placed
    anti join cut_wrongly on placed.trace_id = cut_wrongly.trace_id and place.span_key = cut_wrongly.span_key
)

select
    trace_id,
    any_value(message) as message,
    list({span_key: span_key, direction: direction, section: section::integer, message: number::integer}) as places
from messages
group by trace_id, hash(message)
union all
-- These are distinct already, but for a message that is the first or last of some lists and not of others.
select trace_id, messages[1], places from parsed_pieces anti join cut_wrongly using (trace_id)
