-- One row per run: a trace with any sign of an agent.
{{ config(materialized='table', scope='trace') }}
{%- set tokens = ['input_tokens', 'output_tokens', 'cache_read_tokens', 'cache_write_tokens'] %}
{%- set costs = ['cost_usd', 'input_cost_usd', 'output_cost_usd', 'cache_read_cost_usd', 'cache_write_cost_usd'] %}

with classed as (
    select
        traces.* exclude (plan_steps),
        runs.* exclude (trace_id) replace (if(is_unscored_crash, 0, score) as score),
        coalesce(class, usual_class, own_class) as task_class,
        -- Without its root, a run may have lost its calls too.
        if(has_no_tokens and has_root, 0, null) as tokens_if_no_calls,
        if(has_no_cost and has_root, 0, null) as cost_if_no_calls
    from {{ ref('int_runs') }} as runs
    inner join {{ ref('int_traces') }} as traces using (trace_id)
    left join {{ ref('int_run_context') }} using (trace_id)
)

select
    trace_id,
    {{ as_timestamp('start_ns') }} as started_at,
    {%- for row in seed_rows('run_facts') if row.fact not in ['enqueued_at', 'failure_stage'] %}
    {{ 'score::double as ' if row.fact == 'score' }}{{ row.fact }},
    {%- endfor %}
    {{ as_timestamp('coalesce(enqueued_ns, start_ns)') }} as enqueued_at,
    factors,
    task_class,
    has_root,
    case when outcome is distinct from 'paused' then
        coalesce(outcome = 'completed', false) and failure_class is null and coalesce(score >= {{ var('success_score') }}, true)
    end as succeeded,
    coalesce(failure_stage, if(not succeeded, error_stage, null)) as failure_stage,
    (end_ns - coalesce(enqueued_ns, start_ns)) / 1e9 as wall_seconds,
    (start_ns - enqueued_ns) / 1e9 as queue_seconds,
    model_ns / 1e9 as model_seconds,
    tool_ns / 1e9 as tool_seconds,
    (end_ns - start_ns - model_ns - tool_ns) / 1e9 as coordination_seconds,
    spans,
    stages,
    coalesce(model_calls, 0) as model_calls,
    tool_calls,
    coalesce(retries, 0) as retries,
    handoffs,
    fan_out,
    slowest_worker_ns / 1e9 as slowest_worker_seconds,
    {%- for column in tokens %}
    coalesce({{ column }}, {{ 'null' if 'cache' in column else 'tokens_if_no_calls' }}) as {{ column }},
    {%- endfor %}
    {%- for column in costs %}
    if({{ 'unpriced_calls' if column == 'cost_usd' else 'calls_without_parts' }} = 0, {{ column }}, cost_if_no_calls) as {{ column }},
    {%- endfor %}
    plan_steps,
    replans,
    recovery_input_tokens,
    measured_input_tokens,
    duplicated_input_tokens,
    cross_stage_input_tokens,
    if(calls_without_parts = 0, duplicated_cost_usd, null) as duplicated_cost_usd,
    coalesce(calls_without_usage, 0) as calls_without_usage,
    spans_with_dropped_attributes,
    unreadable_facts,
    attributes,
    tool_errors,
    repeated_tool_calls,
    repeated_requests,
    score_name,
    if(not succeeded, error_type, null) as failure_type,
    escalations,
    judge_cost_usd,
    measured_input_chars,
    duplicated_input_chars,
    cross_stage_input_chars,
    coalesce(sampling_probability, 1) as sampling_probability,
    stated_bits as sampling_bits,
    -- Rounded to single precision, so that sums of weights are exact, in whatever order they are added.
    (1 / greatest(coalesce(sampling_probability, 1), 1e-9))::float::double as sampling_weight,
    holds_several_runs,
    case when not succeeded then coalesce(failure_class, fault) end as failure_cause,
    case when not succeeded then if(failure_class is null, fault_kind, 'class') end as failure_cause_kind,
    first_model
from classed
order by started_at, trace_id
