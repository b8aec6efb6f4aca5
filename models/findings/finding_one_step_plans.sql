-- One row per design whose planner mostly has nothing to split.
{{ config(materialized='ephemeral') }}

with found as (
    select
        workload,
        experiment,
        design,
        {{ finding_figures(
            'plan_length_histogram',
            {'figure': 'share', 'cost_usd': 'planner_cost_usd'},
            'runs, planned_runs, priced_runs',
            "design = $design and plan_length = '1'"
        ) }},
        {{ wilson('figure', 'effective_planned_runs', -1) }} as ci_low,
        {{ wilson('figure', 'effective_planned_runs', 1) }} as ci_high,
        concat(
            {{ say_percent('figure') }}, ' of plans have one step',
            '; planning them cost ' || {{ say_usd('cost_usd') }}
                || if(priced_runs < runs, format(' in the {:,} of {:,} that are priced', priced_runs, runs), '')
        ) as headline,
        format(
            '95% interval {} to {}, from {:,} first plans.', {{ say_percent('ci_low') }}, {{ say_percent('ci_high') }}, planned_runs
        ) || {{ say_effective_sample('effective_planned_runs', 'planned_runs') }} as uncertainty
    from {{ ref('plan_length_histogram') }}
    where plan_length = '1' and planned_runs >= {{ var('finding_min_sample') }}
        and (figure >= {{ var('finding_one_step_share') }} or {{ has_period('one_step_plans') }})
),

planners as (
    select trace_id, min(stage) as stage, sum(input_tokens + output_tokens) as tokens
    from {{ ref('int_calls') }}
    where plan_number = 1
    group by trace_id
),

examples as (
    select workload, experiment, design, mode(stage order by stage) as subject, {{ finding_runs(['tokens']) }} as example_trace_ids
    from {{ ref('windowed_runs') }}
    semi join found using (workload, experiment, design)
    left join planners using (trace_id)
    {{ join_period('one_step_plans') }}
    where plan_steps = 1 and {{ is_in_period() }}
    group by workload, experiment, design
)

select
    found.*,
    subject,
    '' as id_key,
    'of plans have one step' as rate_of,
    example_trace_ids,
    format(
        'Route these tasks past {}, by something known before it is called.',
        coalesce('the planning call of ' || {{ say_name('subject') }}, 'the planner')
    ) as advice,
    'plan_lengths' as chart
from found
left join examples using (workload, experiment, design)
