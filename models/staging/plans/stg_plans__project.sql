-- One row per span that a [[plans]] entry of spanhouse.toml names.
{{ config(materialized='ephemeral') }}

select trace_id, span_key, 2 as precedence, null::varchar[] as steps from {{ ref('stg_spans') }} where false
{%- for plan in settings.plans %}
{%- set output = unfenced("coalesce(if(spans.role = 'llm', null, span_output), last_reply.reply)") %}
union all
select spans.trace_id, spans.span_key, 2, {{ json_list('plan_text' if 'attribute' in plan else output, [plan.path]) }}
from {{ ref('stg_spans') }} as spans
left join lateral (
    select arg_max(replies.reply, (calls.end_ns, calls.span_id)) as reply
    from {{ ref('stg_spans') }} as calls
    inner join {{ ref('stg_replies') }} as replies using (trace_id, span_key)
    where calls.trace_id = spans.trace_id and spans.span_key in (calls.span_key, calls.parent_span_key)
) as last_reply on true
where spans.name = {{ plan.span | literal }}
{%- endfor %}
