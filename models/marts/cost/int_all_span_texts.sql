-- One row per raw span, in a slice too, with the attributes that int_all_text_places points into.
{{ config(materialized='view', scope='store', tags=['holds_text']) }}

select trace_id, span_id, load_id, attributes from {{ source('raw', 'spans') }}
