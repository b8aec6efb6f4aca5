-- One row per run and flag, saying whether it changed the outcome and what that was worth.
{{ config(materialized='per_trace') }}

select
    trace_id,
    flag_id,
    min(kind) as kind,
    min(raised_by) as raised_by,
    bool_or(raised.changed) as changed,
    case when bool_or(raised.changed) then coalesce(min(effect) filter (raised.changed), 'applied') end as effect,
    case bool_or(raised.changed) when true then max(value) when false then 0 end::decimal(24, 6) as gross_value,
    coalesce(bool_or(is_from_fields), false) as is_from_fields
from ({{ union_of_emitters('int_flags') }}) as raised
group by trace_id, flag_id
