-- One row per run and item of a `flags` list in a stage's JSON, with what later stages say that they did about it.
{{ config(materialized='ephemeral') }}

{%- macro field(document, name) %}{{ json_text(document, ['$.' ~ var(name)]) }}{% endmacro %}
{%- macro items(document, name) %}{{ json_list(document, ['$.' ~ var(name)]) }}{% endmacro %}
{%- macro money(document, name) %}try_cast({{ field(document, name) }} as decimal(24, 6)){% endmacro %}

with visits as (
    select
        trace_id,
        stage,
        span_input,
        if(contains(visit.output, '```'), {{ unfenced('visit.output') }}, visit.output) as output,
        is_wrapper,
        (end_ns, span_id) as position
    from {{ ref('int_stage_visits') }} as visit
),

documents as (
    select trace_id, stage, position, false as is_output, span_input as document from visits
    union all
    select trace_id, stage, position, not is_wrapper, output from visits
),

mentions as (
    select trace_id, stage, position, is_output, unnest({{ items('document', 'flags_field') }}) as flag
    from documents
    where contains(document, {{ var('flags_field').split('.')[-1] | literal }})
),

flags as (
    select
        trace_id,
        coalesce({{ field('flag', 'flag_id_field') }}, {{ field('flag', 'flag_kind_field') }}) as flag_id,
        arg_min({{ field('flag', 'flag_kind_field') }}, (position, flag)) as kind,
        arg_max({{ money('flag', 'total_without_flag_field') }}, (position, is_output, flag)) as total_without_flag,
        arg_min(stage, position) filter (is_output) as raised_by
    from mentions
    where flag_id is not null
    group by trace_id, flag_id
),

outputs as (
    select * from visits semi join flags using (trace_id) where output is not null
),

applications as (
    select
        trace_id,
        position,
        is_wrapper,
        unnest({{ items('output', 'applied_flag_ids_field') }}) as flag_id,
        {{ money('output', 'total_field') }} as total
    from outputs
),

applied as (
    select trace_id, flag_id, arg_min(total, (is_wrapper, position)) as total
    from applications
    group by trace_id, flag_id
),

endings as (
    select trace_id, arg_max(output, (not is_wrapper, position)) as output from outputs group by trace_id
),

blocks as (
    select distinct
        trace_id,
        unnest({{ items('output', 'block_reasons_field') }}) as flag_id,
        {{ money('output', 'blocked_total_field') }} as total
    from endings
    where {{ field('output', 'status_field') }} = {{ var('blocked_status') | literal }}
),

accounted as (
    -- An empty list of applied flags says that none was. No list at all says nothing.
    select trace_id from outputs
    where coalesce({{ items('output', 'applied_flag_ids_field') }}, {{ items('output', 'block_reasons_field') }}) is not null
)

select
    flags.trace_id,
    flags.flag_id,
    flags.kind,
    flags.raised_by,
    case when applied.flag_id is not null then 'applied' when blocks.flag_id is not null then 'blocked' end as effect,
    case when effect is not null then true when flags.trace_id in (select trace_id from accounted) then false end as changed,
    case effect when 'applied' then abs(applied.total - flags.total_without_flag) when 'blocked' then blocks.total end as value,
    true as is_from_fields
from flags
left join applied on flags.trace_id = applied.trace_id and flags.flag_id = applied.flag_id
left join blocks on flags.trace_id = blocks.trace_id and flags.flag_id = blocks.flag_id
