-- One row per span that gave a plan, with its steps where they are known and always their number.
-- Each stg_plans__ model gives `steps` or only a `length`. Where two read one span, the lower precedence wins.
{{ config(materialized='ephemeral') }}

with candidates as (
    {{ union_of_emitters('stg_plans') }}
)

select
    trace_id,
    span_key,
    -- Ticking a step off changes its status and not its text.
    [
        coalesce({{ json_text('step', ['$.content', '$.description', '$.title', '$.task', '$.text', '$.step']) }}, step)
        for step in candidates.steps
    ] as steps,
    coalesce(len(candidates.steps), length)::integer as plan_steps,
    coalesce(is_inferred, false) as is_inferred,
    coalesce(is_tool_call, false) as is_tool_call,
    coalesce(is_opening, false) as is_opening
from candidates
where plan_steps is not null
qualify row_number() over (partition by span_key order by precedence, candidates.steps) = 1
