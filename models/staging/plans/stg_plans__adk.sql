-- One row per reply in which Google ADK's planner lists its steps.
{{ config(materialized='ephemeral') }}

select
    trace_id,
    span_key,
    4 as precedence,
    {{ numbered_lines("regexp_extract(reply, '(?s)/\\*(?:RE)?PLANNING\\*/(.*?)(?:/\\*[A-Z_]+\\*/|$)', 1)") }} as steps
from {{ ref('stg_replies') }}
where contains(reply, 'PLANNING*/') and len(steps) > 0
