-- One row per design and tool whose results are much of what its calls are sent.
{{ config(materialized='ephemeral') }}

with sizes as (
    select workload, experiment, design, tool, sum(estimated_chars) / sum(estimated_calls) as chars_per_call
    from {{ ref('input_composition') }}
    where kind in ('tool_result', 'user')
    group by all
    having sum(estimated_calls) >= {{ var('finding_min_count') }}
),

period_sizes as (
    select workload, experiment, design, tool, sum(chars) / sum(calls) as period_chars_per_call
    from {{ ref('int_input_parts') }}
    {{ join_period('large_results', 'tool') }}
    where kind in ('tool_result', 'user') and day between period_start and period_end
    group by all
),

found as (
    select
        workload,
        experiment,
        design,
        tool as subject,
        {{ finding_figures(
            'tool_usage',
            {'figure': 'result_share', 'cost_usd': 'result_cost_usd'},
            'calls, result_tokens_mean',
            'design = $design and tool = $subject'
        ) }},
        format('The results of {} are {} of the input', {{ say_name('tool') }}, {{ say_percent('figure') }}) as headline,
        'of the input is the results of ' || {{ say_name('tool') }} as rate_of,
        format(
            'By characters, in the calls whose input was captured. A call that carries them carries {:,} characters on average.',
            chars_per_call::bigint
        ) as uncertainty
    from {{ ref('tool_usage') }}
    inner join sizes using (workload, experiment, design, tool)
    left join period_sizes using (workload, experiment, design, tool)
    -- A third of a prompt of a few lines is not large.
    where coalesce(period_chars_per_call, chars_per_call) >= {{ var('finding_result_chars') }}
        and (figure >= {{ var('finding_result_share') }} or period_chars_per_call is not null)
),

carrying_runs as (
    select workload, experiment, design, subject, trace_id, conversation_id, sum(part.chars) as chars
    from (select trace_id, unnest(composition) as part from {{ ref('int_distinct_calls') }})
    inner join {{ ref('windowed_runs') }} using (trace_id)
    inner join found using (workload, experiment, design)
    {{ join_period('large_results', 'found.subject') }}
    where part.tool = found.subject and part.kind in ('tool_result', 'user') and {{ is_in_period() }}
    group by all
),

examples as (
    select workload, experiment, design, subject, count(distinct coalesce(conversation_id, trace_id)) as conversations,
        {{ finding_runs(['chars']) }} as example_trace_ids
    from carrying_runs
    group by workload, experiment, design, subject
)

select
    found.*,
    example_trace_ids,
    format('Have {} return less: each result is paid for in every later call. ', {{ say_name('subject') }}) || if(
        cache_hit_rate > 0,
        'If you drop old results from the history, do it seldom, since each such change misses the cache.',
        'Or drop its old results from the history.'
    ) as advice,
    'input_composition' as chart
from found
left join examples using (workload, experiment, design, subject)
left join (select workload, experiment, design, cache_hit_rate from {{ ref('design_summary') }}) using (workload, experiment, design)
-- One conversation that opened one long file says little about the tool.
where conversations is distinct from 1 or figure >= 2 * {{ var('finding_result_share') }}
