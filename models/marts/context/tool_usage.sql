-- One row per design and tool that was offered or called.
{{ config(materialized='table') }}

select
    workload,
    experiment,
    design,
    tool,
    -- Unknown, not zero, where the design's calls never show what they offer.
    if(
        bool_or(bool_or(is_offered)) over (partition by workload, experiment, design),
        count(*) filter (is_offered),
        null
    ) as offered_runs,
    sum(calls) as calls,
    count(*) filter (calls > 0 and not succeeded) as failed_runs,
    count(*) filter (calls > 0) as calling_runs,
    count(*) filter (is_unrun) as unrun_runs,
    sum(errors) as errors,
    {{ safe_divide('sum(result_tokens)', 'sum(measured_calls)') }} as result_tokens_mean,
    sum(measured_calls) as measured_calls
from {{ ref('int_run_tools') }}
inner join {{ ref('windowed_runs') }} using (trace_id)
group by workload, experiment, design, tool
order by workload, experiment, design, tool
