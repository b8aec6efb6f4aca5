-- One row per workload and day on which its spend jumped.
{{ config(materialized='ephemeral') }}

with only_designs as (
    select workload, experiment, any_value(design) as design
    from {{ ref('int_design_spend') }}
    group by workload, experiment
    having count(*) = 1
),

changes as (
    select
        *,
        {{ say_dimension('dimension', 'value') }} as cause,
        {{ say_dimension('second_dimension', 'second_value') }} as second_cause,
        coalesce(if({{ is_named('dimension', 'value') }}, value, dimension), if(is_volume, 'volume', 'cost per run')) as subject
    from {{ ref('spend_changes') }}
),

found as (
    select
        workload,
        experiment,
        design,
        subject,
        day,
        day as first_seen,
        day as last_seen,
        day::varchar as id_key,
        true as is_recent_change,
        -- More runs are no symptom of what each run does.
        if(is_volume, null, 8) as symptom_level,
        {{ finding_figures(
            'spend_changes',
            {'figure': 'cost_usd / expected_usd', 'cost_usd': 'excess_usd'},
            'day, expected_usd, runs, usual_runs, dimension, value',
            'day = $day'
        ) }},
        example_trace_ids,
        format(
            'Spend on {} was {}, {} times what was expected: {}',
            day, {{ say_usd('changes.cost_usd') }}, {{ say_number('figure') }},
            case
                when is_volume then format('volume rose to {:,} runs from {:,}', runs, usual_runs) || coalesce(', mostly with ' || cause, '')
                else coalesce('mostly ' || cause, 'each run cost more')
            end
        ) as headline,
        format(
            'Earlier days like it lead one to expect {}. Only this day is counted, though the rise may have lasted.',
            {{ say_usd('expected_usd') }}
        ) as uncertainty,
        case
            when cause is not null then concat(
                'Find what changed that day for ', cause, '. Most of the rise is also on ' || second_cause, '.'
            )
            when is_volume then 'Check that the extra runs were wanted. No model, stage, release, user or attribute stands out.'
            else 'Compare these runs with the day before. No model, stage, release, user or attribute stands out.'
        end as advice
    from changes
    left join only_designs using (workload, experiment)
)

select * exclude (day, query), replace(query, '$day', {{ as_sql_literal('day::varchar') }}) as query, 'spend' as chart
from found
