-- One row per span with `plan.steps`, which is a number or the steps themselves.
{{ config(materialized='ephemeral') }}

select
    trace_id,
    span_key,
    1 as precedence,
    {{ json_list('plan_steps', ['$']) }} as steps,
    try_cast(plan_steps as usmallint) as length
from {{ ref('stg_spans') }}
where plan_steps is not null
