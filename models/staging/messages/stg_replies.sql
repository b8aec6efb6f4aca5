-- One row per span whose reply was captured, with its parts as one text.
{{ config(materialized='ephemeral') }}

select trace_id, span_key, string_agg(text, e'\n' order by position) as reply
from {{ ref('stg_message_blocks') }}
inner join {{ ref('stg_texts') }} using (trace_id, text_key)
where direction = 'output' and kind in ('assistant', 'tool_call') and text != ''
group by trace_id, span_key
