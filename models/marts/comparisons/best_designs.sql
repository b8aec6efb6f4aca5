-- One row per design that cannot be told apart from its experiment's best on the same tasks, cheapest first.
{{ config(materialized='table') }}

with comparisons as (
    select * from {{ ref('design_comparisons') }} where tasks > 0
),

contenders as (
    select
        workload,
        experiment,
        design,
        if(count(mean_score) over (partition by workload, experiment) > 1, 'score', 'completion') as metric,
        if(metric = 'score', mean_score, completion_rate) as quality,
        cost_per_thousand_runs_usd
    from {{ ref('design_summary') }}
    semi join comparisons using (workload, experiment, design)
),

leaders as (
    -- Where there are too many designs for every pair, only one was compared with all the others.
    select workload, experiment, arg_min(design, (-others, -quality, design)) as baseline
    from contenders
    inner join (
        select workload, experiment, design, count(distinct baseline) as others
        from {{ ref('design_comparisons') }}
        group by all
    ) using (workload, experiment, design)
    where quality is not null
    group by all
)

select
    workload,
    experiment,
    design,
    row_number() over (partition by workload, experiment order by cost_per_thousand_runs_usd, design) as cost_rank,
    cost_per_thousand_runs_usd,
    metric,
    quality,
    baseline as best_design,
    tasks,
    difference,
    ci_low,
    ci_high
from contenders
inner join leaders using (workload, experiment)
left join comparisons using (workload, experiment, design, baseline, metric)
where design = baseline or verdict != 'worse'
order by workload, experiment, cost_rank
