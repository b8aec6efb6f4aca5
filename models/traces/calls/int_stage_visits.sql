-- One row per span at which a stage begins, with what that stage was given and what it gave.
{{ config(materialized='ephemeral') }}

with recursive tree as (
    select span_key, stage from {{ ref('int_span_tree') }} where not is_judge
),

visits as (
    select
        spans.trace_id,
        spans.span_key,
        spans.span_id,
        spans.start_ns,
        spans.end_ns,
        spans.span_input,
        -- On a model call this is the provider's whole response; the reply in it is what the stage gave.
        if(spans.role = 'llm', null, spans.span_output) as span_output,
        tree.stage,
        above.stage as outer_stage
    from {{ ref('stg_spans') }} as spans
    inner join tree using (span_key)
    left join tree as above on spans.parent_span_key = above.span_key
    where tree.stage is not null and tree.stage is distinct from above.stage
),

replying_traces as (
    select trace_id from {{ ref('int_trace_calls') }} where reply_span_key is not null
),

inner_spans as materialized (
    select span_key, parent_span_key
    from {{ ref('stg_spans') }}
    semi join replying_traces using (trace_id)
    anti join visits using (span_key)
),

members as (
    -- By descent and not by time, since workers that run side by side each have their own reply.
    select span_key as visit_span_key, span_key from visits semi join replying_traces using (trace_id) where span_output is null
    union all
    select members.visit_span_key, inner_spans.span_key
    from members
    inner join inner_spans on members.span_key = inner_spans.parent_span_key
),

last_replies as (
    select visit_span_key as span_key, arg_max(replies.reply, calls.call_number) as reply
    from {{ ref('int_trace_calls') }} as calls
    inner join members using (span_key)
    inner join {{ ref('stg_replies') }} as replies on calls.reply_span_key = replies.span_key
    group by visit_span_key
),

wrappers as (
    -- A span that only holds other stages, as a graph's root does, returns their work and is no stage itself.
    select trace_id, outer_stage as stage
    from visits
    anti join {{ ref('int_trace_calls') }} as calls
        on visits.trace_id = calls.trace_id and visits.outer_stage = calls.stage
)

select
    visits.trace_id,
    visits.span_key,
    visits.span_id,
    visits.start_ns,
    visits.end_ns,
    visits.stage,
    visits.outer_stage,
    visits.span_input,
    coalesce(visits.span_output, last_replies.reply) as output,
    (visits.trace_id, visits.stage) in (select (trace_id, stage) from wrappers where stage is not null) as is_wrapper
from visits
left join last_replies using (span_key)
