-- One row per block that a span was sent or gave back, without its text.
{{ config(materialized='ephemeral') }}

with placed as (
    select * exclude (text, places), unnest(places) as place from {{ ref('stg_blocks') }}
),

blocks as not materialized (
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
)

-- Some servers number the calls of each reply from 0 again. The second call with an id goes with its second result.
select *, row_number() over (partition by span_key, tool_call_id, kind order by direction, position)::integer as id_use
from blocks
where tool_call_id is not null
union all
select *, 1 from blocks where tool_call_id is null
