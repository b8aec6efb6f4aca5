-- One row per design whose stages are sent what another stage was. A loop that re-sends its own history is not one.
{{ config(materialized='ephemeral') }}

select
    workload,
    experiment,
    design,
    cross_stage_share as figure,
    duplicated_cost_usd::double * {{ safe_divide('cross_stage_share', 'duplicated_share') }} as cost_usd,
    {{ say_percent('figure') }} || if(
        measured_share < 1, ' of measured input', ' of input'
    ) || ' is re-sent across stages' as headline,
    concat(
        coalesce('Counted on ' || {{ say_percent('nullif(measured_share, 0)') }} || ' of input tokens', 'Counted by characters'),
        format(', in {:,} runs.', measured_runs),
        if(cost_usd is null, '', ' The cost is estimated from that of all duplicates in priced runs.')
    ) as uncertainty,
    'Merge stages that read the same material, or send each only what it needs.' as advice,
    'stage_input' as chart,
    {{ finding_query(
        'duplicated_input', 'cross_stage_share, duplicated_share, measured_share, measured_runs, duplicated_cost_usd'
    ) }} as query
from {{ ref('duplicated_input') }}
where measured_runs >= {{ var('finding_min_sample') }}
    and cross_stage_share > 0
    and cross_stage_share >= {{ var('finding_resent_share') }}
