-- One row per design and cause that ends many of its failed runs.
{{ config(materialized='ephemeral') }}

with causes as (
    select
        workload,
        experiment,
        design,
        cause as subject,
        {{ finding_figures(
            'failure_causes',
            {'figure': 'sum(share)', 'risk_runs': 'sum(runs)'},
            'sum(silent_runs) as silent_runs',
            'design = $design and cause = $subject'
        ) }},
        arg_max(cause_kind, (runs, cause_kind)) as cause_kind,
        sum(sum(runs)) over (partition by workload, experiment, design)::bigint as failures
    from {{ ref('failure_causes') }}
    group by workload, experiment, design, cause
    -- People stop runs for reasons of their own, such as having forgotten to say something.
    qualify cause is not null and any_value(failure_causes.cause_kind) != 'person'
        and risk_runs >= {{ var('finding_min_count') }}
        and (figure >= {{ var('finding_cause_share') }} or {{ has_period('failure_cause', 'cause') }})
),

checked as (
    select
        workload,
        experiment,
        design,
        subject,
        {{ finding_runs(['epoch(started_at)']) }} filter (failure_cause = subject) as example_trace_ids,
        count(*) filter (failure_cause = subject) as ended_runs,
        count(*) filter (failure_cause = subject and outcome = 'completed') as completed_runs,
        count(*) filter (fault = subject and succeeded) as unharmed_runs,
        min(model_calls) filter (failure_cause = subject) as fewest_calls,
        if(count(*) filter (succeeded) >= {{ var('finding_min_successes') }}, max(model_calls) filter (succeeded), null) as most_calls_needed,
        {{ weighted_rate('not succeeded', 'fault = subject') }} as rate_with_fault,
        {{ effective_sample('fault = subject') }} as runs_with_fault,
        {{ weighted_rate('not succeeded', 'fault is distinct from subject') }} as rate_without_fault
    from {{ ref('windowed_runs') }}
    inner join causes using (workload, experiment, design)
    left join (select trace_id, fault from {{ ref('int_traces') }}) using (trace_id)
    {{ join_period('failure_cause', 'subject') }}
    where succeeded is not null and {{ is_in_period() }}
    group by workload, experiment, design, subject, period_start
    having period_start is null or (
        ended_runs >= {{ var('finding_min_count') }}
        and {{ weighted_rate('failure_cause = subject', 'not succeeded') }} >= {{ var('finding_cause_share') }}
    )
)

select
    causes.* exclude (cause_kind, failures),
    example_trace_ids,
    concat(
        case
            when cause_kind = 'class' then 'are of the class '
            when cause_kind = 'limit' then 'end at the limit '
            when cause_kind = 'tool' then 'end on an error of the tool '
            when cause_kind = 'span' then 'end on an error of the span '
            when cause_kind = 'error' then 'end in the error '
            when subject = 'length' then 'end on a reply that was cut off for its '
            else 'end on a model call that met '
        end,
        {{ say_name('subject') }}
    ) as ending,
    format('{:,} of {} {}', risk_runs::bigint, {{ say_count('failures', 'failed run') }}, ending) as headline,
    'of runs ' || ending as rate_of,
    4 as symptom_level,
    concat(
        if(cause_kind = 'class', 'Counted from the classes that the runs were given.', 'Counted. It is what each run ended on, and the trouble may have begun earlier.'),
        ' ' || {{ say_count('nullif(unharmed_runs, 0)', 'run') }} || ' ended on it and succeeded.'
    ) as uncertainty,
    case
        when cause_kind = 'class' then 'Read the examples for what they share. failure_composition says what a fix would be worth.'
        when cause_kind = 'limit' and fewest_calls >= 2 * most_calls_needed then format(
            'No run that succeeded needed more than {}, so a higher limit is unlikely to help. Read the last steps of the examples for the loop.',
            {{ say_count('most_calls_needed', 'model call') }}
        )
        when cause_kind = 'limit' then 'Read the last steps of the examples. If they make progress, raise the limit; if they go round, end the loop.'
        when cause_kind = 'tool' then 'Read its errors in error_families, and mend the commonest or give the agent a way round it.'
        when subject = 'rate_limit' then 'Retry with a growing wait, send fewer requests at once, or raise the quota.'
        when cause_kind != 'model' or subject = 'other' then 'Read its messages in error_families, and mend the commonest.'
        when subject = 'context_overflow' then 'Shorten the history and large tool results before the call, or use a model with a larger window.'
        when subject = 'timeout' then 'Set the timeout against the times in call_health, and retry a call that passes it.'
        when subject = 'server' then 'Retry with a growing wait, and fall back on another model or region.'
        when subject = 'content_filter' then 'Read what the examples last sent. Reword or remove what trips the filter, and let the run go on after a refusal.'
        when subject = 'auth' then 'Check the key, and that it may use this model.'
        when subject = 'length' then 'Raise the limit on output tokens, or ask for a shorter reply.'
    end as advice,
    'failures' as chart
from causes
inner join checked using (workload, experiment, design, subject)
-- Where runs often complete after the fault, it may be a coincidence. Then they must fail more often than the others.
where cause_kind = 'class' or 2 * (completed_runs + unharmed_runs) < ended_runs
    or {{ wilson('rate_with_fault', 'runs_with_fault', -1) }} > coalesce(rate_without_fault, 0.5)
