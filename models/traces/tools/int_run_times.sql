-- One row per trace and thing that it waited on, with for how long. Each moment of a trace counts once.
-- Of the things that are under way, it goes to the first in `tiers` and, within a tier, to the one that ends last.
{#- Intervals are numbered across traces, but a number is only ever compared with others of its own trace. #}
{{ config(materialized='per_trace', check_per_trace=false) }}
{#- Some frameworks keep a call's span open while its tools work. A holder is a step during which a call starts. #}
{%- set tiers = ['person', 'tool', 'call', 'pause', 'holder', 'whole'] %}

with spans as (
    select trace_id, span_id, span_key, start_ns, end_ns, waits_for_person, may_include_approval, coalesce(tool, name) as name
    from {{ ref('stg_spans') }}
),

calls as (
    select trace_id, start_ns, end_ns, is_error, coalesce(model, request_model) as model from {{ ref('int_trace_calls') }}
),

tools as (
    select
        *,
        is_error and lead(tool) over in_order = tool and lead(start_ns) over in_order >= end_ns as is_tried_again,
        lead(start_ns) over in_order as next_start_ns
    from {{ ref('int_tool_calls') }}
    where not is_handoff
    window in_order as (partition by trace_id order by tool_number)
),

steps as (
    select trace_id, start_ns, end_ns, if(is_declined, 'person', 'tool') as kind, tool as subject, if(is_tried_again, next_start_ns, null) as retry_ns
    from tools
    anti join (from spans where waits_for_person) using (trace_id, span_id)
    union all
    select trace_id, start_ns, end_ns, 'person', name, null from spans where waits_for_person
),

activities as (
    -- A tool that is called again with no model call in between was retried by the program.
    select
        steps.trace_id,
        steps.start_ns,
        steps.end_ns,
        if(calls.start_ns < steps.end_ns, 'holder', kind) as tier,
        if(retry_ns < coalesce(calls.start_ns, retry_ns + 1), 'retry', kind) as activity,
        subject,
        if(activity = 'retry', retry_ns, null) as next_ns
    from steps
    asof left join calls on steps.trace_id = calls.trace_id and steps.start_ns < calls.start_ns
    union all
    select calls.trace_id, calls.start_ns, calls.end_ns, 'call', if(calls.is_error, 'retry', 'model'), calls.model, if(calls.is_error, later.start_ns, null)
    from calls
    asof left join calls as later on calls.trace_id = later.trace_id and calls.end_ns <= later.start_ns
),

intervals as (
    select trace_id, start_ns, end_ns, tier, activity, subject from activities
    union all
    select trace_id, end_ns, next_ns, 'pause', activity, subject from activities where next_ns is not null
    union all
    -- A run that stopped for a person goes on with its next span.
    select pauses.trace_id, pauses.end_ns, later.start_ns, 'pause', 'person', pauses.tool
    from {{ ref('stg_pauses') }} as pauses
    asof join (from spans semi join {{ ref('stg_pauses') }} using (trace_id)) as later
        on pauses.trace_id = later.trace_id and pauses.end_ns < later.start_ns
    union all
    select trace_id, start_ns, end_ns, 'whole', 'other', null from {{ ref('int_trace_times') }}
),

numbered as materialized (
    -- In the order that they end. A window over these numbers is several times as quick as one over names and times.
    select trace_id, own.start_ns, own.end_ns, tier, activity, subject, row_number() over (order by own.end_ns, activity, subject) as number
    from intervals as own
    inner join {{ ref('int_trace_times') }} as whole using (trace_id)
    where whole.model_ns is not null and own.start_ns >= whole.start_ns and own.end_ns between own.start_ns and whole.end_ns
),

moments as (
    select trace_id, unnest([start_ns, end_ns]) as at_ns, unnest([tier, 'ended']) as event, number from numbered
),

stretches as (
    select
        lead(at_ns) over in_order - at_ns as ns,
        {%- for event in tiers + ['ended'] %}
        max(if(event = '{{ event }}', number, 0)) over in_order as last_{{ event }},
        {%- endfor %}
    from moments
    window in_order as (partition by trace_id order by at_ns)
),

waits as (
    -- Of a tier's intervals that have begun, the one that ends last is under way if any is.
    select ns, case {% for tier in tiers %}when last_{{ tier }} > last_ended then last_{{ tier }} {% endfor %}end as number
    from stretches
    where ns > 0
)

select
    trace_id,
    activity as kind,
    subject,
    sum(ns)::bigint as ns,
    kind = 'tool' and trace_id in (select trace_id from spans where may_include_approval) as may_include_approval
from waits
inner join numbered using (number)
group by trace_id, kind, subject
