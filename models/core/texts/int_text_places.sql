-- One row per distinct text of a trace: in its messages, its tools' arguments and results, and its errors.
-- A long text that lies in an attribute of a raw span, whole or as a JSON string, is not stored again: this says where.
{{ config(materialized='per_trace', tags=['holds_text']) }}
{#- A place takes about as much room as a short text, and reading a text back from a very long attribute is slow. #}
{%- set min_bytes, max_bytes = 100, 250000 %}
{#- An attribute is searched once for each text of its span, which grows with the square of a long chat or a list of tools.
    Past this many bytes of searching, the texts are stored. #}
{%- set max_searched_bytes = 2000000 %}

with others as (
    select trace_id, span_id, unnest([arguments, result, error]) as text from {{ ref('int_tool_calls') }}
    union all
    select trace_id, span_id, error_message from {{ ref('stg_spans') }} where is_error
),

texts as (
    select texts.trace_id, spans.span_id, digest, text
    from {{ ref('stg_texts') }} as texts
    left join {{ ref('stg_spans') }} as spans on texts.trace_id = spans.trace_id and texts.holder_span_key = spans.span_key
    union all
    select trace_id, min(span_id), digest, any_value(text)
    from (select *, {{ text_digest('text') }} as digest from others where text is not null)
    anti join {{ ref('stg_texts') }} using (trace_id, digest)
    group by trace_id, digest
),

single_copies as (
    select trace_id, span_id, long_texts
    from {{ source('raw', 'spans') }}
    inner join (
        select trace_id, span_id, count(*) as long_texts from texts where strlen(text) >= {{ min_bytes }} group by trace_id, span_id
    ) using (trace_id, span_id)
    group by trace_id, span_id, long_texts
    having count(*) = 1
),

attributes as (
    select trace_id, span_id, load_id, long_texts, unnest(map_keys(attributes)) as key, unnest(map_values(attributes)) as value
    from {{ source('raw', 'spans') }}
    inner join single_copies using (trace_id, span_id)
),

-- Materialized, and with no nullif, since DuckDB would otherwise make each search three times.
searched as materialized (
    select
        trace_id,
        digest,
        span_id,
        load_id,
        key,
        value = text as is_whole,
        -- 0 stands for the whole value, or for no place in it.
        if(is_whole or strlen(value) * long_texts > {{ max_searched_bytes }}, 0, position(quoted in value))::integer as start,
        length(quoted)::integer as length
    from (select *, to_json(text)::varchar as quoted from texts where strlen(text) >= {{ min_bytes }})
    inner join (from attributes where strlen(value) between {{ min_bytes }} and {{ max_bytes }}) using (trace_id, span_id)
    where strlen(value) >= strlen(text)
),

places as (
    select trace_id, digest, min({key: key, start: start, length: length, span_id: span_id, load_id: load_id}) as place
    from searched
    where is_whole or start > 0
    group by trace_id, digest
)

select
    trace_id,
    digest,
    {%- for field in ['span_id', 'load_id', 'key', 'start', 'length'] %}
    place.{{ field }} as {{ field }},
    {%- endfor %}
    case when place is null then text end as text
from texts
left join places using (trace_id, digest)
-- A trace's texts have much in common, and compress well side by side.
order by trace_id, digest
