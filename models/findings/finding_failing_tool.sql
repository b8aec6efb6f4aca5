-- One row per design and tool that often fails, where its errors harm runs or cost much.
-- An error alone proves nothing: a command's non-zero exit is often the answer that the agent wanted.
{{ config(materialized='ephemeral') }}

with often_failing as (
    select
        *,
        -- A tool that never works has no sound calls to compare with, so there the design's other runs stand in.
        if(calling_runs > runs_with_error, failure_rate_without_error, other_failures / nullif(other_runs, 0)) as usual_rate,
        if(calling_runs > runs_with_error, effective_runs_without_error, other_runs) as usual_runs,
        failure_rate_with_error - usual_rate as rise,
        -- Newcombe's 95% interval of the rise must lie above zero.
        coalesce(rise > sqrt(
            (failure_rate_with_error - {{ wilson('failure_rate_with_error', 'effective_runs_with_error', -1) }}) ** 2
            + ({{ wilson('usual_rate', 'usual_runs', 1) }} - usual_rate) ** 2
        ), false) as does_harm
    from (
        select *, design_runs - runs_with_error as other_runs, design_failures - failed_runs_with_error as other_failures
        from {{ ref('tool_usage') }}
        left join (
            select workload, experiment, design, count(*) as design_runs, count(*) filter (not succeeded) as design_failures
            from {{ ref('windowed_runs') }}
            group by all
        ) using (workload, experiment, design)
    )
    where errors >= {{ var('finding_min_count') }}
),

found as (
    select
        workload,
        experiment,
        design,
        tool as subject,
        {{ finding_figures(
            'tool_usage',
            {'figure': 'estimated_errors / estimated_calls', 'cost_usd': 'error_cost_usd', 'risk_runs': 'round(excess_failed_runs)'},
            'errors, calls, runs_with_error',
            'design = $design and tool = $subject'
        ) }},
        does_harm,
        format('{} fails in {:,} of its {:,} calls', {{ say_name('tool') }}, errors, calls)
            || {{ say_share_of_traffic('figure', 'errors / calls') }}
            || case
                when does_harm then ', and runs that meet its errors fail more often'
                when rise <= 0 or failed_runs_with_error = 0 then ', though runs that meet its errors do no worse'
                when rise > 0 then ', though runs that meet its errors do not do measurably worse'
                else ''
            end as headline,
        format('of calls to {} fail{}', {{ say_name('tool') }}, if(does_harm, ', and runs that meet its errors fail more often', '')) as rate_of,
        concat(
            format('Counted. Of the {} that met an error, {:,} did not succeed', {{ say_count('runs_with_error', 'run') }}, failed_runs_with_error),
            coalesce(
                format('; of the {:,} that called it with none, {:,} did not', nullif(calling_runs - runs_with_error, 0), failed_runs - failed_runs_with_error),
                format('; of the other {:,}, {:,} did not', nullif(other_runs, 0), other_failures)
            ),
            '.',
            if(does_harm, ' Harder tasks may cause both.', ''),
            if(error_cost_usd is null, '', ' The cost is that of the model calls that asked for the failed calls.')
        ) as uncertainty
    from often_failing
    left join (select workload, experiment, design, estimated_spend_usd from {{ ref('int_design_spend') }}) using (workload, experiment, design)
    where (figure >= {{ var('finding_tool_error_share') }} or {{ has_period('failing_tool', 'tool') }})
        and (does_harm or estimated_error_cost_usd >= {{ var('finding_tool_error_cost_share') }} * estimated_spend_usd)
),

examples as (
    select workload, experiment, design, subject, {{ finding_runs(['(does_harm and not succeeded)::integer', 'errors']) }} as example_trace_ids
    from {{ ref('int_run_tools') }} as tools
    inner join {{ ref('windowed_runs') }} using (trace_id)
    inner join found using (workload, experiment, design)
    {{ join_period('failing_tool', 'found.subject') }}
    where tools.tool = found.subject and errors > 0 and {{ is_in_period() }}
    group by workload, experiment, design, subject
)

select
    found.* exclude (does_harm) replace (if(does_harm, nullif(risk_runs, 0), null) as risk_runs),
    example_trace_ids,
    coalesce(format(
        'Its first call fails in {:,} of {:,} runs that called {} before it, and in {:,} of {:,} that did not. {} ',
        errors_after, runs_after, {{ say_name('earlier_tool') }}, errors_without, runs_without,
        if(fails_after, 'See what that step passes on to it.', 'See whether that step must come first.')
    ), '') || format(
        'Read the errors of {} in error_families. {}If the arguments are at fault, say more in its description; if not, mend it.',
        {{ say_name('subject') }},
        if(does_harm, '', 'Leave those that are answers, such as a test that fails. ')
    ) as advice,
    'tool_waste' as chart
from found
left join examples using (workload, experiment, design, subject)
left join (select * rename (tool as subject) from {{ ref('int_tool_precursors') }}) using (workload, experiment, design, subject)
