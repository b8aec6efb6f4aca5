-- One row per item of a list that a [[flags]] entry of spanhouse.toml describes.
{{ config(materialized='ephemeral') }}

{%- macro field(entry, name) %}{{ json_text('flag', ['$.' ~ entry[name]]) if name in entry else 'null::varchar' }}{% endmacro %}

select trace_id, null::varchar as flag_id from {{ ref('int_stage_visits') }} where false
{%- for entry in settings.flags %}
union all by name
select
    trace_id,
    coalesce({{ field(entry, 'id') }}, span_id || '#' || number) as flag_id,
    -- An item may be just a word.
    coalesce({{ field(entry, 'kind') }}, {{ field(entry, 'id') }}, if(starts_with(flag, '{'), null, flag)) as kind,
    stage as raised_by,
    {%- if 'changes' in entry %}
    lower({{ field(entry, 'effect') }}) in {{ entry.changes | map('lower') | list | literal }}::varchar[] as changed,
    {{ field(entry, 'effect') }} as effect,
    {%- endif %}
    try_cast({{ field(entry, 'value') }} as decimal(24, 6)) as value
from (
    select trace_id, span_id, stage, unnest(flags) as flag, generate_subscripts(flags, 1) as number
    from (
        select trace_id, span_id, stage, {{ json_list(unfenced('output'), [entry.path]) }} as flags
        from {{ ref('int_stage_visits') }}
        where stage = {{ entry.stage | literal }}
    )
)
{%- endfor %}
