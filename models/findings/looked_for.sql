-- One row per thing that the built-in findings look for, with whether the data was enough to show it.
{{ config(materialized='table') }}
{%- set sample = var('finding_min_sample') %}

with designs as (
    select
        count(cache_read_tokens) as with_cache,
        count(measured_input_chars) as with_messages,
        count(*) filter (tool_calls > 0) as with_tools,
        count(*) filter (tool_calls > 0 and repeated_tool_calls is not null) as with_tool_texts,
        count(plan_steps) as with_plans,
        count(*) as runs,
        -- A scored task is part of an evaluation, though it names none.
        count(*) filter (
            experiment = 'production' and (failure_class is not null or (score is not null and task_id is null))
        ) as with_scores
    from {{ ref('windowed_runs') }}
    group by workload, experiment, design
),

amounts (topic, needs, what, has) as (
    select 'cache misses', 1, 'run that reports cache reads', max(with_cache) from designs
    union all
    select 'repeated requests and large tool results', 1, 'run with its messages', max(with_messages) from designs
    union all
    select 'failing tools', 1, 'run with a tool call', max(with_tools) from designs
    union all
    select 'repeated tool calls', 1, 'run with tool arguments and results', max(with_tool_texts) from designs
    union all
    select 'jumps in spend', {{ var('spend_min_days') }} + 1, 'days of priced production', max(days) from (
        select count(distinct day) as days from {{ ref('daily_spend') }} where experiment = 'production' and cost_usd > 0 group by workload
    )
    union all
    select 'unused tools', {{ sample }}, 'runs with tool definitions', max(offered_runs) from {{ ref('tool_usage') }}
    union all
    select 'input that is re-sent across stages', {{ sample }}, 'runs with their messages', max(with_messages) from designs
    union all
    select 'stages that repeat each other', {{ sample }}, 'runs with the output of two stages', max(runs_with_output)
    from {{ ref('stage_summary') }}
    where calls > 0 and restated is not null
    union all
    select 'needless plans', {{ sample }}, 'runs with a plan', max(with_plans) from designs
    union all
    select 'silent failures', {{ sample }}, 'production runs with enough scores among them', max(runs)
    from designs
    -- The finding's share is of all runs, so with fewer scores than this it could not be reached.
    where with_scores >= greatest(1, {{ var('finding_min_count') }}, {{ var('finding_silent_share') }} * runs)
    union all
    select 'idle flags', {{ sample }}, 'flags of one kind', max(raised) from {{ ref('flag_outcomes') }}
    union all
    select 'a better design', {{ var('finding_min_tasks') }}, 'tasks run by two designs', max(tasks) from {{ ref('design_comparisons') }}
    union all
    select 'a worse release', {{ var('finding_min_tasks') }}, 'conversations in each of two releases', max(conversations)
    from {{ ref('unpaired_comparisons') }}
    where dimension = 'release' and is_successor and experiment = 'production'
)

select topic, coalesce(has, 0) >= needs as was_enough, needs, what, coalesce(has, 0) as has
from amounts
order by was_enough desc, needs, topic
