-- One row per conversation: the runs of one workload and experiment that share a conversation id.
{{ config(materialized='table') }}

select
    conversation_id,
    arg_min(user_id, turn) as user_id,
    count(*) as runs,
    min(started_at) as started_at,
    {%- for column in ['input_tokens', 'output_tokens', 'cache_read_tokens', 'cache_write_tokens'] %}
    sum({{ column }}) as {{ column }},
    {%- endfor %}
    if(count(runs.cost_usd) = count(*), sum(runs.cost_usd), null) as cost_usd,
    {{ share_of_input(['duplicated_input', 'carried'], is_weighted=false) }} as duplicated_share,
    sum(duplicated_input_tokens + carried_tokens) as duplicated_input_tokens,
    sum(measured_input_tokens) as measured_input_tokens,
    workload,
    experiment,
    arg_min(design, turn) as design,
    arg_max_null(outcome, turn) as outcome,
    count(*) filter (not succeeded) as failed_runs,
    sum(model_calls) as model_calls,
    sum(tool_calls) as tool_calls,
    max(runs.started_at + to_seconds(coalesce(wall_seconds - coalesce(queue_seconds, 0), 0))) as ended_at,
    arg_min(trace_id, turn) as first_trace_id,
    any_value(scores.score) as score,
    any_value(scores.evaluations) as evaluations
from {{ ref('runs') }} as runs
inner join {{ ref('int_turns') }} using (trace_id)
left join {{ ref('int_conversation_scores') }} as scores using (conversation_key)
group by conversation_key, conversation_id, workload, experiment
order by started_at, first_trace_id
