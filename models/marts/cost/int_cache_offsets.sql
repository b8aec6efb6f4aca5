-- One row per worst miss, with where its prompt first differs. It is kept so that a night need open no old prompts.
{#- A forked transcript's earlier text may be of another conversation. A night then gives no row, and cache_misses looks for itself. #}
{{ config(materialized='table', scope='conversation', check_per_trace=false) }}

select trace_id, call_number, changed_offset
from ({{ changed_offsets(ref('int_cache_worst_changes'), ref('int_text_places'), source('raw', 'spans')) }})
where has_texts
order by trace_id, call_number
