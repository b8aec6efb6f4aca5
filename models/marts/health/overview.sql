-- One row, over every run that the marts count: the whole picture.
{{ config(materialized='table') }}

with runs as (
    select
        count(*) as runs,
        min(started_at) as first_started_at,
        max(started_at) as last_started_at,
        count(*) filter (not succeeded and has_root) as failed_runs,
        count(*) filter (outcome = 'paused') as paused_runs,
        count(*) filter (not has_root) as rootless_runs,
        {{ percentile('wall_seconds', 0.5) }} as latency_p50,
        {{ percentile('wall_seconds', 0.95) }} as latency_p95,
        sum(judge_cost_usd) as judge_cost_usd,
        min(sampling_probability) as sampling_probability,
        count(*) filter (attributes['synthetic'] = 'true') as synthetic_runs
    from {{ ref('windowed_runs') }}
),

calls as (
    select
        coalesce(sum(calls), 0) as calls,
        coalesce(sum(unpriced_calls), 0) as unpriced_calls,
        sum(cost_usd) as cost_usd,
        sum(input_tokens) as input_tokens,
        sum(output_tokens) as output_tokens,
        {{ safe_divide('sum(cache_read_tokens)', 'sum(input_tokens)') }} as cache_hit_rate
    from {{ ref('daily_spend') }}
)

select runs.*, calls.* from runs cross join calls
