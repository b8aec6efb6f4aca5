-- One row per design: how much of its input had been sent before in the same run.
{{ config(materialized='table') }}

select
    workload,
    experiment,
    design,
    count(*) as runs,
    sum(measured_input_tokens) as measured_input_tokens,
    sum(duplicated_input_tokens) as duplicated_tokens,
    {{ safe_divide('sum(duplicated_input_tokens)', 'sum(measured_input_tokens)') }} as duplicated_share,
    {{ safe_divide('sum(cross_stage_input_tokens)', 'sum(measured_input_tokens)') }} as cross_stage_share,
    {{ safe_divide('coalesce(sum(measured_input_tokens), 0)', 'sum(input_tokens)') }} as measured_share,
    count(measured_input_tokens) as measured_runs,
    sum(duplicated_cost_usd) as duplicated_cost_usd,
    avg(duplicated_cost_usd) as duplicated_cost_per_run_usd,
    {{ safe_divide(
        'sum(duplicated_cost_usd)', 'sum(cost_usd) filter (duplicated_cost_usd is not null)'
    ) }} as duplicated_cost_share
from {{ ref('windowed_runs') }}
group by workload, experiment, design
order by workload, experiment, design
