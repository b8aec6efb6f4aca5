-- One row per design whose conversations spend much of their cost on sending earlier turns again.
-- Its stake is a cost, since the traces do not show which of those turns were still needed.
{{ config(materialized='ephemeral') }}

with found as (
    select
        workload,
        experiment,
        design,
        {{ finding_figures(
            'turn_costs',
            {'figure': 'sum(estimated_history_cost_usd) / nullif(sum(estimated_cost_usd), 0)', 'cost_usd': 'sum(history_cost_usd)'},
            'sum(runs) as runs, max(turn) as most_turns'
        ) }},
        sum(runs) filter (history_tokens_mean > 0) as later_runs,
        sum(runs * history_tokens_mean) / later_runs as history_tokens,
        bool_or(cache_hit_rate > 0) as is_cached
    from {{ ref('turn_costs') }}
    group by workload, experiment, design
    -- A summary of a few short turns would be no shorter.
    having history_tokens >= {{ var('finding_history_tokens') }} and later_runs >= {{ var('finding_min_count') }}
        and (figure >= {{ var('finding_history_share') }} or {{ has_period('carried_history') }})
),

examples as (
    select workload, experiment, design, {{ finding_runs(['history_cost_usd']) }} as example_trace_ids
    from {{ ref('int_turns') }}
    inner join {{ ref('windowed_runs') }} using (trace_id)
    semi join found using (workload, experiment, design)
    {{ join_period('carried_history') }}
    where history_cost_usd > 0 and {{ is_in_period() }}
    group by workload, experiment, design
)

select
    found.* exclude (later_runs, history_tokens, is_cached),
    example_trace_ids,
    format('Earlier turns are {} of what conversations cost', {{ say_percent('figure') }}) as headline,
    'of what conversations cost is for earlier turns' as rate_of,
    format(
        'By characters, at the price that each call paid. {:,} later turns began with {:,} tokens of history on average. Some of it is needed.',
        later_runs, history_tokens::bigint
    ) as uncertainty,
    'Start a new conversation for each new task, or replace old turns with a summary.'
        || if(is_cached, ' Summarise seldom, since each summary misses the cache.', '') as advice,
    'turns' as chart
from found
left join examples using (workload, experiment, design)
