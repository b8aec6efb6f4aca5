-- One row per design and tool that was offered or called.
{{ config(materialized='table') }}

with runs as (
    select trace_id, workload, experiment, design, succeeded, sampling_weight, started_at from {{ ref('windowed_runs') }}
),

usage as (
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
        max({{ day_of_run() }}) filter (is_offered) as last_offered_on,
        sum(errors) as errors,
        {{ weighted_ratio('result_tokens', 'measured_calls') }} as result_tokens_mean,
        sum(measured_calls) as measured_calls,
        count(*) filter (errors > 0) as runs_with_error,
        count(*) filter (errors > 0 and not succeeded) as failed_runs_with_error,
        -- Runs that fail as often without an error from it are not its doing.
        greatest(0, failed_runs_with_error - coalesce({{ weighted_rate('not succeeded', 'calls > 0 and errors = 0') }}, 0) * {{ safe_divide(
            'failed_runs_with_error * ' ~ weighted_count('errors > 0'), weighted_count('errors > 0 and not succeeded')
        ) }}) as excess_failed_runs,
        {{ weighted_count(each='calls') }} as estimated_calls,
        {{ weighted_count(each='errors') }} as estimated_errors,
        {{ effective_sample('is_offered') }} as effective_offered_runs,
        {{ weighted_rate('not succeeded', 'errors > 0') }} as failure_rate_with_error,
        {{ weighted_rate('not succeeded', 'calls > 0 and errors = 0') }} as failure_rate_without_error,
        {{ effective_sample('errors > 0') }} as effective_runs_with_error,
        {{ effective_sample('calls > 0 and errors = 0') }} as effective_runs_without_error
    from {{ ref('int_run_tools') }}
    inner join runs using (trace_id)
    group by workload, experiment, design, tool
),

repeats as (
    select
        workload,
        experiment,
        design,
        tool,
        sum(is_repeat::integer) as repeats,
        {{ weighted_count(each='is_repeat::integer') }} as estimated_repeats,
        count(*) filter (is_declined) as declined_calls,
        {%- for percent in [50, 95] %}
        {{ weighted_percentile('if(is_declined, null, duration_ns / 1e6)', percent / 100) }} as duration_ms_p{{ percent }},
        {%- endfor %}
    from {{ ref('int_tool_rows') }}
    inner join runs using (trace_id)
    where not is_handoff
    group by workload, experiment, design, tool
),

waste as (
    select
        workload,
        experiment,
        design,
        tool,
        count(*) filter (is_wasted_repeat) as wasted_repeats,
        {{ weighted_count('is_wasted_repeat') }} as estimated_wasted_repeats,
        {{ total('saving_usd') }} filter (is_wasted_repeat) as repeat_saving_usd,
        {{ total('cost_share_usd') }} filter (is_repeat) as repeat_cost_usd,
        {{ total('cost_share_usd') }} filter (is_error) as error_cost_usd,
        {{ weighted_total('cost_share_usd') }} filter (is_error) as estimated_error_cost_usd
    from {{ ref('int_tool_waste') }}
    inner join runs using (trace_id)
    group by workload, experiment, design, tool
),

inputs as (
    select
        workload,
        experiment,
        design,
        tool,
        {{ total('share') }} filter (kind = 'tool_definition')::double as definition_share,
        sum(avoidable_cost_usd) filter (kind = 'tool_definition') as definition_cost_usd,
        {{ total('share') }} filter (kind in ('tool_result', 'user'))::double as result_share,
        sum(avoidable_cost_usd) filter (kind in ('tool_result', 'user')) as result_cost_usd
    from {{ ref('input_composition') }}
    group by workload, experiment, design, tool
)

select
    usage.* exclude (last_offered_on),
    repeats,
    if(repeats = 0, 0, repeat_cost_usd) as repeat_cost_usd,
    if(errors = 0, 0, error_cost_usd) as error_cost_usd,
    definition_share,
    definition_cost_usd,
    result_share,
    result_cost_usd,
    estimated_repeats,
    coalesce(declined_calls, 0) as declined_calls,
    if(repeats is null, null, coalesce(wasted_repeats, 0)) as wasted_repeats,
    if(repeats is null, null, coalesce(estimated_wasted_repeats, 0)) as estimated_wasted_repeats,
    repeat_saving_usd,
    estimated_error_cost_usd,
    duration_ms_p50,
    duration_ms_p95,
    last_offered_on
from usage
left join repeats using (workload, experiment, design, tool)
left join waste using (workload, experiment, design, tool)
left join inputs using (workload, experiment, design, tool)
order by workload, experiment, design, tool
