-- One row per distinct text of a trace, in a slice too: a cache miss is located in the text of a run that may be outside it.
{{ config(materialized='view', scope='store', tags=['holds_text']) }}

select * from {{ ref('int_text_places') }}
