-- One row per design and stage whose replies often end at the limit on their length.
{{ config(materialized='ephemeral') }}

with found as (
    select
        workload,
        experiment,
        design,
        stage as subject,
        {{ finding_figures(
            'call_health',
            {'figure': 'sum(length_rate * estimated_replies) / sum(estimated_replies)'},
            'sum(truncated_replies) as truncated_replies, sum(replies) as replies',
            'design = $design and stage is not distinct from $subject'
        ) }},
        sum(truncated_replies)::bigint as truncated,
        sum(replies)::bigint as all_replies,
        max(truncated_tokens_max) as longest
    from {{ ref('call_health') }}
    group by workload, experiment, design, stage
    having truncated >= {{ var('finding_min_count') }}
        and (figure >= {{ var('finding_truncated_share') }} or {{ has_period('truncated_replies', 'stage') }})
        -- A limit of a few tokens is set on purpose, to get a label or to test a connection.
        and coalesce(longest > {{ var('finding_label_tokens') }}, true)
),

cut_runs as (
    select trace_id, stage, count(*) as cut from {{ ref('int_distinct_calls') }} where finish_reason = 'length' and not is_judge group by all
),

examples as (
    select workload, experiment, design, stage, count(*) as risk_runs, count(*) filter (succeeded) as successes,
        {{ finding_runs(['cut']) }} as example_trace_ids
    from {{ ref('windowed_runs') }}
    inner join cut_runs using (trace_id)
    {{ join_period('truncated_replies', 'stage') }}
    where {{ is_in_period() }}
    group by workload, experiment, design, stage
)

select
    found.* exclude (truncated, all_replies, longest),
    risk_runs,
    example_trace_ids,
    format('{:,} of {:,} replies{} are cut off at the length limit', truncated, all_replies, coalesce(' of ' || {{ say_name('subject') }}, ''))
        || {{ say_share_of_traffic('figure', 'truncated / all_replies') }} as headline,
    concat('of replies', ' of ' || {{ say_name('subject') }}, ' are cut off at the length limit') as rate_of,
    format(
        'Counted, among the replies that say how they ended. Of the {} with such a reply, {:,} counted as a success.',
        {{ say_count('risk_runs', 'run') }}, successes
    ) as uncertainty,
    concat(
        'Raise the limit on output tokens, or ask for a shorter reply, and treat a reply that is cut off as an error.',
        ' The longest stopped at ' || format('{:,}', longest) || ' tokens.'
    ) as advice,
    'call_faults' as chart
from found
inner join examples
    on (found.workload, found.experiment, found.design) = (examples.workload, examples.experiment, examples.design)
    and subject is not distinct from stage
