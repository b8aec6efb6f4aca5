{#- The text at each of some rows of int_text_places. A long one is cut out of its raw span. -#}
{% macro texts_at(places, spans) -%}
select trace_id, digest, text from {{ places }} where key is null
union all
select
    spans.trace_id,
    digest,
    if(start = 0, attributes[key], json_extract_string(substr(attributes[key], start, length), '$')) as text
from {{ spans }} as spans
-- The load tells the span that was searched from a later copy of it.
inner join (from {{ places }} where key is not null) as places
    on spans.trace_id = places.trace_id and spans.span_id = places.span_id and spans.load_id is not distinct from places.load_id
{%- endmacro %}
