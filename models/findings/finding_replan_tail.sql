-- One row per design whose slowest runs are mostly the few that planned again.
{{ config(materialized='ephemeral') }}

with found as (
    select
        workload,
        experiment,
        design,
        -- Only the tail is known to have been slow. It is a twentieth of the runs, unless a sampler favoured some.
        {{ finding_figures(
            'replan_rates',
            {
                'figure': 'replan_rate',
                'risk_runs': 'if(effective_runs < runs, replanned_tail_runs, tail_share_p95 * (runs // 20))'
            },
            'runs, replanned_runs, tail_share_p95, recovery_input_tokens'
        ) }},
        {{ wilson('replan_rate', 'effective_runs', -1) }} as ci_low,
        {{ wilson('replan_rate', 'effective_runs', 1) }} as ci_high,
        format(
            '{} of runs re-plan, and they are {} of those slower than p95',
            {{ say_percent('replan_rate') }}, {{ say_percent('tail_share_p95') }}
        ) as headline,
        format(
            '95% interval {} to {} for the re-plan rate, from {:,} runs. The tail is at most {:,} of them.',
            {{ say_percent('ci_low') }}, {{ say_percent('ci_high') }}, runs, greatest(runs // 20, tail_runs)
        ) || {{ say_effective_sample('effective_runs', 'runs') }} as uncertainty
    from {{ ref('replan_rates') }}
    -- A tail of fewer than five runs says nothing, and neither does one that looks like all the other runs.
    where runs >= greatest(100, {{ var('finding_min_sample') }})
        and replanned_runs >= 5
        and tail_share_p95 >= greatest({{ var('finding_tail_share') }}, 2 * replan_rate)
),

causes as (
    select workload, experiment, design, failed_span, error_type, share
    from {{ ref('replan_causes') }}
    where failed_span is not null
    qualify row_number() over (partition by workload, experiment, design order by share desc, failed_span, error_type) = 1
),

examples as (
    select workload, experiment, design, {{ finding_runs(['wall_seconds']) }} as example_trace_ids
    from {{ ref('windowed_runs') }}
    semi join found using (workload, experiment, design)
    {{ join_period('replan_tail') }}
    where replans > 0 and {{ is_in_period() }}
    group by workload, experiment, design
)

select
    found.*,
    coalesce(error_type, failed_span) as subject,
    '' as id_key,
    'of runs re-plan, and such runs are most of the slowest' as rate_of,
    example_trace_ids,
    if(
        failed_span is null,
        'No error comes before these re-plans, so limit how often the planner may start again.',
        format(
            'Fix {} in {}, which comes before {} of re-plans.',
            coalesce({{ say_name('error_type') }}, 'the error'), {{ say_name('failed_span') }}, {{ say_percent('share') }}
        )
    ) as advice,
    'latency' as chart
from found
left join causes using (workload, experiment, design)
left join examples using (workload, experiment, design)
