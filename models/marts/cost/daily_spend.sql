-- One row per design, UTC day and model. A call belongs to the day on which it began, as on a bill.
{{ config(materialized='table') }}

select
    workload,
    experiment,
    design,
    {{ utc_day('calls.start_ns') }} as day,
    calls.model,
    count(distinct trace_id) as runs,
    sum(calls.requests) as calls,
    {%- for part in ['input', 'output', 'cache_read', 'cache_write'] %}
    sum(calls.{{ part }}_tokens) as {{ part }}_tokens,
    {%- endfor %}
    {%- for part in ['', 'input_', 'output_', 'cache_read_', 'cache_write_'] %}
    sum(calls.{{ part }}cost_usd) as {{ part }}cost_usd,
    {%- endfor %}
    coalesce(sum(calls.requests) filter (calls.cost_usd is null), 0) as unpriced_calls
from {{ ref('llm_calls') }} as calls
inner join {{ ref('windowed_runs') }} using (trace_id)
group by workload, experiment, design, day, calls.model
order by workload, experiment, design, day, calls.model
