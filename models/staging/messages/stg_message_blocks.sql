-- One row per block that a span was sent or gave back, without its text.
{{ config(materialized='ephemeral') }}

with placed as (
    select * exclude (text, places), unnest(places) as place from {{ ref('stg_blocks') }}
)

select
    trace_id,
    place.span_key,
    place.direction,
    -- Tool definitions are section -1, and a system prompt that was kept apart is section 0.
    {section: place.section, message: place.message, part: part_number} as position,
    coalesce(placed.role, if(place.direction = 'input', 'user', 'assistant')) as role,
    if(kind = 'text', coalesce(placed.role, if(place.direction = 'input', 'user', 'assistant')), kind) as kind,
    tool,
    tool_call_id,
    is_provider_run,
    is_error,
    text_key
from placed
