-- One row per design, with what a finding's money is measured against, and the days on which it ran.
{{ config(materialized='table') }}

select workload, experiment, design, runs, spend_usd, estimated_spend_usd, first_day, last_day
from (select workload, experiment, design, runs from {{ ref('design_summary') }})
left join (
    select
        workload,
        experiment,
        design,
        sum(cost_usd)::double as spend_usd,
        sum(estimated_cost_usd) as estimated_spend_usd
    from {{ ref('daily_spend') }}
    group by all
) using (workload, experiment, design)
left join (
    select workload, experiment, design, min(day) as first_day, max(day) as last_day from {{ ref('daily_trends') }} group by all
) using (workload, experiment, design)
order by workload, experiment, design
