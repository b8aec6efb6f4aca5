-- One row per design and place in a conversation. Each turn is usually sent all those before it.
{{ config(materialized='table') }}

select
    workload,
    experiment,
    design,
    turn,
    count(*) as runs,
    avg(input_tokens) as input_tokens_mean,
    avg(cost_usd) as cost_per_run_usd,
    {{ safe_divide('sum(duplicated_input_tokens + carried_tokens)', 'sum(measured_input_tokens)') }} as duplicated_share,
    {{ safe_divide('sum(cache_read_tokens)', 'sum(input_tokens)') }} as cache_hit_rate
from {{ ref('windowed_runs') }}
inner join {{ ref('int_turns') }} using (trace_id)
group by workload, experiment, design, turn
order by workload, experiment, design, turn
