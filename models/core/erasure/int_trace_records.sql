-- One row per log record of no trace and trace that it is about, by a call's response id or by a conversation's id.
-- `forget` finds this model by its tag.
{{ config(materialized='view', tags=['erasure_records']) }}

select responses.trace_id, events.span_id, events.time_ns, events.name, events.attributes, events.body
from {{ source('raw', 'events') }} as events
inner join {{ ref('int_response_traces') }} as responses on responses.response_id = {{ response_id_in('events.attributes') }}
where events.trace_id is null
union all
select traces.trace_id, events.span_id, events.time_ns, events.name, events.attributes, events.body
from {{ source('raw', 'events') }} as events
inner join {{ ref('int_traces') }} as traces on traces.facts['conversation_id'] = {{ conversation_id_in('events.attributes') }}
where coalesce(events.trace_id, events.span_id, {{ response_id_in('events.attributes') }}) is null
