-- One row per span event named `flag`.
{{ config(materialized='ephemeral') }}

with events as (
    select trace_id, span_key, span_id, unnest(events) as event, generate_subscripts(events, 1) as number
    from {{ ref('stg_spans') }}
    where len(events) > 0
)

select
    events.trace_id,
    coalesce({{ json_text('event.attributes', ['$."flag.id"']) }}, span_id || '#' || number) as flag_id,
    {{ json_text('event.attributes', ['$."flag.kind"']) }} as kind,
    tree.stage as raised_by,
    try_cast({{ json_text('event.attributes', ['$."flag.changed"']) }} as boolean) as changed,
    try_cast({{ json_text('event.attributes', ['$."flag.value"']) }} as decimal(24, 6)) as value
from events
inner join {{ ref('int_span_tree') }} as tree using (span_key)
where event.name = 'flag' and not tree.is_judge
