-- One row per evaluation that a span carries, as an event or as OpenInference annotations.
{{ config(materialized='per_trace') }}

with spans as not materialized (
    select trace_id, span_id, end_ns, events, annotations, links from {{ ref('stg_spans') }}
),

events as (
    select trace_id, span_id, unnest([event for event in events if event.name = 'gen_ai.evaluation.result']) as event
    from spans
    where len(events) > 0
),

entries as (
    select trace_id, span_id, end_ns, links, unnest(annotations, recursive := true)
    from spans
    where annotations is not null
)

select
    trace_id,
    trace_id as judged_trace_id,
    span_id as judged_span_id,
    {{ response_id_in('event.attributes') }} as response_id,
    event.time_ns,
    {{ evaluation_fields('event.attributes') }},
    false as is_of_conversation
from events
union
select
    trace_id,
    -- A score that comes later rides on a new span, linked to the one that it judges.
    coalesce({{ json_text('links', ['$[0].trace_id']) }}, trace_id),
    coalesce({{ json_text('links', ['$[0].span_id']) }}, span_id),
    null,
    end_ns,
    coalesce(any_value(value) filter (ends_with(key, '.name')), ''),
    any_value(value) filter (ends_with(key, '.score')),
    any_value(value) filter (ends_with(key, '.label')),
    bool_or(starts_with(key, 'session.'))
from entries
group by trace_id, span_id, end_ns, links, regexp_extract(key, '^\D+\d+')
