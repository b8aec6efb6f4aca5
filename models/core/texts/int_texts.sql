-- One row per distinct text of a trace, from wherever it is kept.
{{ config(materialized='view', scope='trace', tags=['holds_text']) }}

{{ texts_at(ref('int_text_places'), source('raw', 'spans')) }}
