-- One row per design, UTC day and model. A call belongs to the day on which it began, as on a bill.
{{ config(materialized='table') }}

select
    workload,
    experiment,
    design,
    call_day as day,
    model,
    {%- for column in [
        'runs', 'calls', 'input_tokens', 'output_tokens', 'cache_read_tokens', 'cache_write_tokens', 'cost_usd',
        'input_cost_usd', 'output_cost_usd', 'cache_read_cost_usd', 'cache_write_cost_usd', 'unpriced_calls'
    ] %}
    {{ known_spend(column, 'parts.unpriced_calls') if column.endswith('_usd') else 'sum(' ~ column ~ ')' }} as {{ column }},
    {%- endfor %}
    {{ weighted_total('cost_usd') }} as estimated_cost_usd
from {{ ref('int_spend_parts') }} as parts
group by workload, experiment, design, call_day, model
order by workload, experiment, design, day, model
