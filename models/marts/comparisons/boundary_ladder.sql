-- One row per experiment and metric: what each boundary between stages adds, across three or more designs.
{{ config(materialized='table') }}

with points as (
    select
        workload,
        experiment,
        design,
        stages_mean,
        unnest(['score', 'input_tokens', 'latency_p95']) as metric,
        unnest([mean_score, input_tokens_mean, latency_p95]) as figure
    from {{ ref('design_summary') }}
)

select
    workload,
    experiment,
    metric,
    regr_slope(figure, stages_mean order by design) as per_boundary,
    count(*) as designs,
    regr_r2(figure, stages_mean order by design) as r_squared
from points
where figure is not null and stages_mean is not null
group by workload, experiment, metric
-- Designs with nearly the same number of stages would turn any difference into a huge slope.
having count(*) >= 3 and max(stages_mean) - min(stages_mean) >= 0.5
order by workload, experiment, metric
