-- One row per run: a trace with any sign of an agent.
{{ config(materialized='table') }}
{%- set tokens = ['input_tokens', 'output_tokens', 'cache_read_tokens', 'cache_write_tokens'] %}
{%- set costs = ['cost_usd', 'input_cost_usd', 'output_cost_usd', 'cache_read_cost_usd', 'cache_write_cost_usd'] %}

with calls as (
    select * from {{ ref('int_run_calls') }}
),

judges as (
    select trace_id, if(count(cost_usd) = count(*), sum(cost_usd), null) as judge_cost_usd
    from {{ ref('judge_calls') }}
    group by trace_id
),

twins as (
    select trace_id, count(*) as spans from {{ ref('int_twins') }} group by trace_id
),

runs as (
    select
        traces.*,
        facts.* exclude (trace_id),
        calls.* exclude (trace_id),
        if(judges.trace_id is null, 0, judges.judge_cost_usd) as judge_cost_usd,
        calls.trace_id is not null as has_calls,
        {{ class_of('traces.plan_steps') }} as own_class
    from {{ ref('int_traces') }} as traces
    inner join {{ ref('int_run_facts') }} as facts using (trace_id)
    left join calls using (trace_id)
    left join judges using (trace_id)
    left join twins using (trace_id)
    where calls.trace_id is not null
        or ((has_sign_of_agent or is_labelled) and traces.spans is distinct from twins.spans)
),

lengths as (
    select workload, experiment, task_id, plan_steps, own_class, count(*) as runs
    from runs
    where task_id is not null and plan_steps is not null
    group by all
),

task_classes as (
    select workload, experiment, task_id, arg_min(own_class, (-runs, plan_steps)) as task_class
    from lengths
    group by all
),

scored as (
    -- An evaluation is scored as a whole. Production may score only a sample, so there it goes task by task.
    select distinct workload, experiment, if(experiment = 'production', task_id, '') as scored_task
    from runs
    where score is not null
),

instrumented as (
    select
        workload,
        experiment,
        design,
        count(input_tokens) > 0 as has_usage,
        bool_or(unpriced_calls = 0 and (input_tokens is not null or cost_usd > 0)) as has_prices
    from runs
    group by all
),

classed as (
    select
        -- Nothing scores a crash. Left unknown, it would drop out of the mean and flatter its design.
        runs.* replace (
            coalesce(score, if(outcome in ('failed', 'halted') and scored_task is not null, 0, null)) as score
        ),
        coalesce(runs.class, task_classes.task_class, runs.own_class) as task_class,
        -- A whole run with no call cost nothing, if its design's other runs are measured. Otherwise it would be
        -- the design's only figure, and read as free.
        if(not has_calls and has_root and has_usage, 0, null) as tokens_if_no_calls,
        if(not has_calls and has_root and has_prices, 0, null) as cost_if_no_calls
    from runs
    left join task_classes using (workload, experiment, task_id)
    left join instrumented using (workload, experiment, design)
    left join scored
        on (scored.workload, scored.experiment) = (runs.workload, runs.experiment)
            and scored_task = if(runs.experiment = 'production', runs.task_id, '')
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
    stated_bits as sampling_bits
from classed
order by started_at, trace_id
