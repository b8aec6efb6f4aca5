-- One row per design, model and reason that its calls have no cost.
{{ config(materialized='table') }}

select workload, experiment, design, model, lacks_cost as reason, sum(calls) as calls, sum(input_tokens) as input_tokens
from {{ ref('int_call_parts') }}
where lacks_cost is not null
group by workload, experiment, design, model, lacks_cost
order by workload, experiment, design, calls desc, model, reason
