-- One row per model whose calls have no cost, and why.
{{ config(materialized='table') }}

select
    workload,
    experiment,
    design,
    model,
    if(calls.input_tokens is null or calls.output_tokens is null, 'no usage', 'no price') as reason,
    count(*) as calls,
    sum(calls.input_tokens) as input_tokens
from {{ ref('llm_calls') }} as calls
inner join {{ ref('windowed_runs') }} using (trace_id)
where calls.cost_usd is null
group by all
order by workload, experiment, design, calls desc, model, reason
