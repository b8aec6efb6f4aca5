-- One row per distinct block of a trace: a part of a message, or a tool's definition. It lists the places that hold it.
{{ config(materialized='ephemeral') }}

with blocks as (
    select
        * exclude (role, text),
        lower(role) as stated_role,
        case when kind in ('tool_call', 'tool_result') then {{ decoded('text') }} else text end as plain_text
    from ({{ union_of_emitters('stg_blocks') }})
    -- An assistant that only calls a tool often comes with an empty text.
    where text is distinct from '' or kind != 'text' or lower(role) is distinct from 'assistant'
)

select
    trace_id,
    places,
    part_number,
    case
        when kind = 'tool_result' then 'tool'
        when kind = 'tool_definition' or stated_role in ('system', 'developer') then 'system'
        when kind in ('tool_call', 'reasoning') or stated_role in ('assistant', 'ai', 'model', 'tool-call') then 'assistant'
        when stated_role is not null then 'user'
    end as role,
    kind,
    tool,
    tool_call_id,
    coalesce(is_provider_run, false) as is_provider_run,
    coalesce(is_error, false) as is_error,
    -- Images and sound are not kept.
    if(kind = 'media', null, plain_text) as text,
    {{ text_key('text') }} as text_key
from blocks
