-- One row per design and limit on a run's model calls: the same runs, replayed as if each had been stopped there.
{{ config(materialized='table') }}

with steps as (
    select
        workload,
        experiment,
        design,
        step,
        sum(runs) as runs,
        sum(if(has_succeeded, runs, 0)) as successes,
        sum(if(not has_succeeded, runs, 0)) as failures,
        {{ weighted_count('has_succeeded', 'runs') }} as weighted_successes,
        sum(input_tokens) as input_tokens,
        sum(cost_usd) as cost_usd,
        {{ weighted_total('input_tokens') }} as weighted_tokens,
        {{ weighted_total('if(not has_succeeded, input_tokens, 0)') }} as weighted_failed_tokens
    from {{ ref('int_step_parts') }}
    group by workload, experiment, design, step
)

select
    workload,
    experiment,
    design,
    step as call_limit,
    coalesce(lead(runs) over in_order, 0)::bigint as runs_stopped,
    coalesce(lead(failures) over in_order, 0)::bigint as failures_stopped,
    coalesce(lead(successes) over in_order, 0)::bigint as successes_lost,
    (first(successes) over in_order)::bigint as successes,
    coalesce(lead(weighted_successes) over in_order, 0) / nullif(first(weighted_successes) over in_order, 0) as lost_share,
    (sum(input_tokens) over whole - sum(input_tokens) over in_order)::bigint as saved_input_tokens,
    {%- for name, tokens in [('saved_share', 'weighted_tokens'), ('saved_share_in_failures', 'weighted_failed_tokens')] %}
    (sum({{ tokens }}) over whole - sum({{ tokens }}) over in_order) / nullif(sum(weighted_tokens) over whole, 0) as {{ name }},
    {%- endfor %}
    if(runs_stopped = 0, 0, sum(cost_usd) over (in_order rows between 1 following and unbounded following))::double as saving_usd
from steps
window whole as (partition by workload, experiment, design), in_order as (partition by workload, experiment, design order by step)
order by workload, experiment, design, call_limit
