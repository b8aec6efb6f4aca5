-- One row per day on which runs started, design, weight, stage, model, how its calls ended and what they lack.
-- A night adds only its own rows.
{{ config(materialized='table', scope='day') }}

with runs as (
    select trace_id, started_at, workload, experiment, design, sampling_weight, cost_usd is not null as is_priced
    from {{ ref('windowed_runs') }}
)

select
    {{ day_of_run() }} as day,
    workload,
    experiment,
    design,
    stage,
    model,
    case when {{ lacks_usage('calls') }} then 'no usage' end as lacks_tokens,
    case when calls.cost_usd is null then if(calls.input_tokens + calls.output_tokens is null, 'no usage', 'no price') end as lacks_cost,
    unmeasured_reason,
    is_error,
    error_kind,
    finish_reason,
    sampling_weight,
    count(*) as calls,
    sum(calls.requests) as requests,
    sum(call_number) as summed_positions,
    -- Percentiles cannot be added up, so each size and time is kept.
    list_sort(list(calls.input_tokens)) as input_sizes,
    {%- for column in ['duration_ms', 'first_token_ms'] %}
    list_sort(list({{ column }}) filter ({{ column }} is not null and is_error is not true)) as all_{{ column }},
    {%- endfor %}
    max(calls.output_tokens) as output_tokens_max,
    max(context_share) as context_share_max,
    sum(calls.input_tokens) as input_tokens,
    sum(calls.output_tokens) as output_tokens,
    sum(calls.cache_read_tokens) as cache_read_tokens,
    sum(calls.input_tokens) filter (calls.duplicated_tokens is not null) as measured_input_tokens,
    sum(calls.duplicated_tokens) as duplicated_tokens,
    sum(calls.duplicated_tokens - least(calls.duplicated_tokens, coalesce(calls.cache_read_tokens, 0))) as uncached_duplicated_tokens,
    sum(calls.cost_usd) filter (is_priced) as cost_usd,
    sum(calls.duplicated_cost_usd) filter (is_priced) as duplicated_cost_usd,
    sum(calls.output_cost_usd) filter (is_output_estimated) as estimated_cost_usd,
    sum(is_output_estimated::integer) as estimated_calls,
    sum(is_repeat::integer) as repeats,
    sum(calls.cost_usd) filter (is_repeat) as repeat_cost_usd
from {{ ref('llm_calls') }} as calls
inner join runs using (trace_id)
group by all
order by day
