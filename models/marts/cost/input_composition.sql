-- One row per design, stage, kind of block and tool: its part of the measured input.
{{ config(materialized='table') }}

with sums as (
    select
        workload,
        experiment,
        design,
        stage,
        kind,
        tool,
        sum(calls) as calls,
        sum(chars) as chars,
        round(sum(input_tokens))::bigint as input_tokens,
        sum(cost_usd) as cost_usd,
        sum(avoidable_cost_usd) as avoidable_cost_usd
    from {{ ref('int_input_parts') }}
    group by all
)

select
    workload,
    experiment,
    design,
    stage,
    kind,
    tool,
    input_tokens,
    cost_usd,
    if(
        sum(input_tokens) over design > 0, input_tokens / sum(input_tokens) over design, chars / sum(chars) over design
    ) as share,
    avoidable_cost_usd,
    calls,
    chars
from sums
window design as (partition by workload, experiment, design)
order by workload, experiment, design, chars desc, stage, kind, tool
