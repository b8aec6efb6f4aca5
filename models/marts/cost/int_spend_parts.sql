-- One row per day on which runs started, design and weight, and day and model of their calls. A night adds only its own rows.
{{ config(materialized='table', scope='day') }}
{%- set columns = 'trace_id, started_at, workload, experiment, design, sampling_weight' %}

with paying_runs as (
    select {{ columns }} from {{ ref('windowed_runs') }}
    union all
    -- A trace that holds several runs is in no figure for runs, but its calls were paid for.
    select {{ columns }} from {{ ref('runs') }}
    {%- if var('window_days') is not none %}
    anti join {{ ref('int_runs_outside_window') }} using (trace_id)
    {%- endif %}
    where holds_several_runs
)

select
    {{ day_of_run() }} as day,
    workload,
    experiment,
    design,
    {{ utc_day('calls.start_ns') }} as call_day,
    calls.model,
    sampling_weight,
    count(distinct trace_id) as runs,
    sum(calls.requests) as calls,
    {%- for kind in ['input', 'output', 'cache_read', 'cache_write'] %}
    sum(calls.{{ kind }}_tokens) as {{ kind }}_tokens,
    {%- endfor %}
    {%- for kind in ['', 'input_', 'output_', 'cache_read_', 'cache_write_'] %}
    sum(calls.{{ kind }}cost_usd) as {{ kind }}cost_usd,
    {%- endfor %}
    coalesce(sum(calls.requests) filter (calls.cost_usd is null), 0) as unpriced_calls
from {{ ref('llm_calls') }} as calls
inner join paying_runs using (trace_id)
group by all
order by day
