-- One row per day on which runs started, design, weight and place of a model call in its run. A night adds only its own rows.
{{ config(materialized='table', scope='day') }}

with calls as (
    select
        trace_id,
        input_tokens,
        cost_usd,
        row_number() over (partition by trace_id order by call_number) as step
    from {{ ref('llm_calls') }}
    where {{ is_turn_of_loop() }}
)

select
    {{ day_of_run() }} as day,
    workload,
    experiment,
    design,
    sampling_weight,
    step,
    -- A run that is paused, or whose root has not arrived, may yet succeed.
    if(has_root, succeeded, null) as has_succeeded,
    count(*) as runs,
    sum(calls.input_tokens) as input_tokens,
    sum(calls.cost_usd) as cost_usd
from calls
inner join {{ ref('windowed_runs') }} using (trace_id)
group by all
order by day
