-- One row per design that offers tools which it never calls.
{{ config(materialized='ephemeral') }}

with traced as (
    select workload, experiment, design
    from {{ ref('tool_usage') }}
    group by workload, experiment, design
    -- With no call at all, calls may not be traced. A call under a name that was never offered may be to one of these.
    having bool_or(calls > 0) and not bool_or(calls > 0 and offered_runs = 0)
),

unused as (
    select *, greatest(period_start, max(last_offered_on) over (partition by workload, experiment, design) - {{ var('news_days') }}) as offered_since
    from {{ ref('tool_usage') }}
    semi join traced using (workload, experiment, design)
    {{ join_period('unused_tools') }}
    where {{ is_unused_tool() }}
    -- One that has since been taken off the list needs no advice.
    qualify (last_offered_on < offered_since) is not true
),

found as (
    select
        workload,
        experiment,
        design,
        any_value(offered_since) as offered_since,
        {{ finding_figures(
            'tool_usage',
            {'figure': 'sum(calls)', 'cost_usd': 'sum(definition_cost_usd)'},
            'list(tool order by tool) as tools, sum(definition_share) as input_share',
            'design = $design and ' ~ is_unused_tool() ~ '\n    and (last_offered_on < $offered_since) is not true'
        ) }},
        list(tool order by definition_share desc, tool) as tools,
        list({{ say_name('tool') }} order by definition_share desc, tool) as names,
        {{ total('definition_share') }} as input_share,
        min(offered_runs) as fewest_runs,
        min(effective_offered_runs) as fewest_effective_runs
    from unused
    group by workload, experiment, design
),

examples as (
    select workload, experiment, design, {{ finding_runs(['model_calls', 'input_tokens']) }} as example_trace_ids
    from {{ ref('windowed_runs') }} as runs
    inner join found using (workload, experiment, design)
    semi join {{ ref('int_run_tools') }} as offers on runs.trace_id = offers.trace_id and offers.tool = found.tools[1]
    where ({{ day_of_run() }} < offered_since) is not true
    group by workload, experiment, design
)

select
    found.* exclude (tools, names, input_share, fewest_runs, fewest_effective_runs, offered_since)
        replace (replace(query, '$offered_since', {{ as_sql_literal('offered_since::varchar') }}) as query),
    '' as id_key,
    tools[1] as subject,
    example_trace_ids,
    0.0::double as ci_low,
    {{ wilson('0', 'fewest_effective_runs', 1) }} as ci_high,
    concat(
        {{ say_list('names') }}, if(len(tools) = 1, ' is', ' are'), ' offered and never called',
        ', at ' || {{ say_percent('input_share') }} || ' of the input'
    ) as headline,
    'of the tools on offer are never called: ' || {{ say_list('names') }} as rate_of,
    format(
        'Offered in at least {:,} runs. Up to {} of runs could still call one (95% interval).',
        fewest_runs, {{ say_percent('ci_high') }}
    ) as uncertainty,
    'Trim the tool list: a definition is paid for in every call that offers it.' as advice,
    'saving' as stake_is,
    'tools' as chart
from found
left join examples using (workload, experiment, design)
-- With no price, their share of the input says whether they matter.
where cost_usd is not null or (input_share < {{ var('finding_min_spend_share') }}) is not true or {{ has_period('unused_tools') }}
