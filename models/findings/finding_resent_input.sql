-- One row per design whose stages are sent what another stage was. A loop that re-sends its own history is not one.
{{ config(materialized='ephemeral') }}

with found as (
    select
        workload,
        experiment,
        design,
        {{ finding_figures(
            'duplicated_input',
            {'figure': 'cross_stage_share', 'cost_usd': 'duplicated_cost_usd * cross_stage_share / duplicated_share'},
            'duplicated_share, measured_share, measured_runs'
        ) }},
        if(measured_share < 1, 'measured input', 'input') as whole,
        concat(
            coalesce('Counted on ' || {{ say_percent('nullif(measured_share, 0)') }} || ' of input tokens', 'Counted by characters'),
            format(', in {:,} runs.', measured_runs),
            if(cost_usd is null, '', ' The cost is estimated from that of all duplicates in priced runs.')
        ) as uncertainty
    from {{ ref('duplicated_input') }}
    where measured_runs >= {{ var('finding_min_sample') }} and figure > 0
        and (figure >= {{ var('finding_resent_share') }} or {{ has_period('resent_input') }})
),

runs as (
    select trace_id, workload, experiment, design, cross_stage_input_chars
    from {{ ref('windowed_runs') }}
    semi join found using (workload, experiment, design)
    {{ join_period('resent_input') }}
    where cross_stage_input_chars > 0 and {{ is_in_period() }}
),

receivers as (
    select workload, experiment, design, kind, stage, sum(blocks.cross_stage_chars::bigint * coalesce(sends, 1)) as chars
    from {{ ref('int_blocks') }} as blocks
    inner join runs using (trace_id)
    inner join {{ ref('int_calls') }} using (trace_id, call_number)
    where blocks.cross_stage_chars > 0
    group by all
),

main_kinds as (
    select workload, experiment, design, kind, list({{ say_name('stage') }} order by chars desc, stage) as stages
    from receivers
    group by workload, experiment, design, kind
    qualify row_number() over (partition by workload, experiment, design order by sum(chars) desc, kind) = 1
),

examples as (
    select workload, experiment, design, {{ finding_runs(['cross_stage_input_chars']) }} as example_trace_ids
    from runs
    group by workload, experiment, design
)

select
    found.* exclude (whole),
    kind as subject,
    '' as id_key,
    example_trace_ids,
    concat(
        'of ', whole, ' is re-sent across stages',
        ', above all ' || case kind
            when 'tool_definition' then 'tool definitions'
            when 'system' then 'the system prompt'
            when 'tool_result' then 'tool results'
            when 'user' then 'user messages'
            else 'what earlier stages wrote'
        end || ' to ' || {{ say_list('stages') }}
    ) as rate_of,
    {{ say_percent('figure') }} || ' ' || rate_of as headline,
    case kind
        when 'tool_definition' then 'Offer each stage only the tools that it calls.'
        when 'system' then 'Give each stage only its own instructions, or put the shared ones first so that they are cached.'
        when 'tool_result' then 'Hand the next stage what was concluded, without the tool results behind it.'
        else 'Merge stages that read the same material, or send each only what it needs.'
    end as advice,
    'stage_input' as chart
from found
left join main_kinds using (workload, experiment, design)
left join examples using (workload, experiment, design)
