-- One row per design whose runs send a model exactly what it has already answered.
{{ config(materialized='ephemeral') }}

with found as (
    select
        workload,
        experiment,
        design,
        arg_max(stage, (coalesce(repeats, 0), stage)) as subject,
        {{ finding_figures(
            'stage_summary',
            {'figure': 'sum(estimated_repeats) / sum(estimated_calls)', 'cost_usd': 'nullif(sum(repeat_cost_usd), 0)'},
            'sum(repeats) as repeats, sum(calls) as calls'
        ) }},
        sum(repeats) as repeats,
        max(repeats) as subject_repeats,
        sum(calls) as calls
    from {{ ref('stage_summary') }} as stages
    group by workload, experiment, design
    having sum(stages.repeats) >= {{ var('finding_min_count') }}
        and (figure >= {{ var('finding_repeat_share') }} or {{ has_period('repeated_requests') }})
),

period_stages as (
    select workload, experiment, design, arg_max(stage, (repeats, stage)) as period_stage
    from (
        select workload, experiment, design, stage, sum(repeats) as repeats
        from {{ ref('int_call_parts') }}
        {{ join_period('repeated_requests') }}
        where day between period_start and period_end and repeats > 0
        group by all
    )
    group by all
),

examples as (
    select workload, experiment, design, count(*) as runs, {{ finding_runs(['repeated_requests']) }} as example_trace_ids
    from {{ ref('windowed_runs') }}
    semi join found using (workload, experiment, design)
    {{ join_period('repeated_requests') }}
    where repeated_requests > 0 and {{ is_in_period() }}
    group by workload, experiment, design
)

select
    found.* exclude (repeats, subject_repeats, calls) replace (coalesce(period_stage, subject) as subject),
    '' as id_key,
    example_trace_ids,
    concat(
        format('{:,} of {:,} model calls send a request that was already answered', repeats, calls),
        format(', {} of them in {}', if(subject_repeats = repeats, 'all', format('{:,}', subject_repeats)), {{ say_name('subject') }}),
        {{ say_share_of_traffic('figure', 'repeats / calls') }}
    ) as headline,
    concat('of model calls send a request that was already answered', ', above all in ' || {{ say_name('period_stage') }}) as rate_of,
    concat(
        'Counted', ' in ' || {{ say_count('runs', 'run') }},
        '. A retry after an error is not counted, nor are samples that are drawn at the same time.'
    ) as uncertainty,
    'Reuse the first answer. If it was rejected, send the reason with the next request.' as advice,
    'saving' as stake_is,
    'call_faults' as chart
from found
left join period_stages using (workload, experiment, design)
left join examples using (workload, experiment, design)
