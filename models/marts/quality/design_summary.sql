-- One row per design: quality, latency, tokens and cost, over every run whatever its outcome.
{{ config(materialized='table') }}
{%- set commitment = var('commitment_seconds') | literal ~ '::double' %}

with runs as not materialized (
    select * from {{ ref('windowed_runs') }}
),

failures as (
    select
        workload,
        experiment,
        design,
        count(*) filter (is_silent) as silent_failures,
        sum(rework_minutes) / 60 as rework_hours
    from {{ ref('int_failures') }}
    group by all
),

figures as (
    select
        workload,
        experiment,
        design,
        count(*) as runs,
        {{ decided_rate("outcome = 'completed'") }} as completion_rate,
        {{ decided_rate('succeeded') }} as success_rate,
        {{ mean('score') }} as mean_score,
        {%- for name, column, percents in [
            ('latency', 'wall_seconds', [50, 95, 99]),
            ('input_tokens', 'input_tokens', [50, 95, 99]),
            ('coordination', 'coordination_seconds', [50, 95])
        ] %}
        {%- for percent in percents %}
        {{ percentile(column, percent / 100) }} as {{ name }}_p{{ percent }},
        {%- endfor %}
        {%- endfor %}
        {{ mean('wall_seconds') }} as latency_mean,
        {%- for part in ['queue', 'model', 'tool', 'coordination'] %}
        {{ mean(part ~ '_seconds') }} as {{ part }}_seconds_mean,
        {%- endfor %}
        {{ safe_divide(mean('coordination_seconds'), mean('wall_seconds')) }} as coordination_share,
        {{ commitment }} as commitment_seconds,
        avg((wall_seconds <= {{ commitment }})::integer) as commitment_attainment,
        {{ percentile('wall_seconds', var('commitment_share')) }} - {{ commitment }} as commitment_breach_seconds,
        avg(input_tokens) as input_tokens_mean,
        avg(model_calls) as model_calls_mean,
        avg(stages) as stages_mean,
        avg(retries) as retries_per_run,
        {{ rate('escalations > 0') }} as escalation_rate,
        {{ rate('handoffs > 0') }} as handoff_rate,
        {{ safe_divide('sum(cache_read_tokens)', 'sum(input_tokens)') }} as cache_hit_rate,
        sum(cost_usd) as cost_usd,
        1000 * avg(cost_usd) as cost_per_thousand_runs_usd,
        {%- for part in ['', 'input_', 'output_', 'cache_read_', 'cache_write_'] %}
        {{ safe_divide(
            'sum(' ~ part ~ 'cost_usd)', 'count(' ~ part ~ 'cost_usd) filter (succeeded)'
        ) }} as {{ part }}cost_per_success_usd,
        {%- endfor %}
        {{ rate('cost_usd is null') }} as unpriced_share,
        {{ rate('score is null') }} as unscored_share,
        {{ rate('input_tokens is null or calls_without_usage > 0') }} as missing_usage_share,
        {{ rate('not has_root') }} as rootless_share,
        count(*) filter (outcome = 'paused') as paused_runs,
        sum(judge_cost_usd) as judge_cost_usd,
        min(sampling_probability) as sampling_probability,
        count(wall_seconds) as timed_runs,
        mode(score_name order by score_name) as score_name
    from runs
    group by workload, experiment, design
),

tails as (
    select
        workload,
        experiment,
        design,
        {{ safe_divide(mean('slowest_worker_seconds'), mean('wall_seconds')) }} as slowest_worker_share_p95
    from runs
    inner join figures using (workload, experiment, design)
    where wall_seconds > latency_p95 and slowest_worker_seconds is not null
    group by all
)

select figures.*, slowest_worker_share_p95, coalesce(silent_failures, 0) as silent_failures, rework_hours
from figures
left join tails using (workload, experiment, design)
left join failures using (workload, experiment, design)
order by workload, experiment, design
