-- One row per design and error that came just before a re-plan. With no error before it, the cause is NULL.
{{ config(materialized='table') }}

select
    workload,
    experiment,
    design,
    failed_span,
    error_type,
    count(*) as replans,
    {{ weighted_share('(partition by workload, experiment, design)') }} as share
from {{ ref('int_plans') }}
inner join {{ ref('windowed_runs') }} using (trace_id)
where is_replan
group by workload, experiment, design, failed_span, error_type
order by workload, experiment, design, replans desc, failed_span, error_type
