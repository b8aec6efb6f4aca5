-- One row per design and kind of flag that is raised often and has never changed an outcome.
{{ config(materialized='ephemeral') }}

with found as (
    select
        workload,
        experiment,
        design,
        kind as subject,
        {{ finding_figures(
            'flag_outcomes',
            {'figure': 'changed / raised'},
            'raised, changed, false_positives, value',
            'design = $design and kind is not distinct from $subject'
        ) }},
        0.0::double as ci_low,
        {{ wilson('0', 'effective_raised', 1) }} as ci_high,
        format(
            '{} were raised {:,} times and changed nothing', coalesce({{ say_name('kind') }} || ' flags', 'Flags of no kind'), raised
        ) as headline,
        concat('of runs raise ', {{ say_name('kind') }} || ' ', 'flags, which have never changed anything') as rate_of,
        'Up to ' || {{ say_percent('ci_high') }} || ' of such flags could still matter (95% interval).' as uncertainty,
        concat('Drop this check', ' from ' || {{ say_name('stage') }}, ', unless one miss would be very costly.') as advice,
        'flags' as chart
    from {{ ref('flag_outcomes') }}
    where changed = 0 and raised >= {{ var('finding_min_sample') }}
),

examples as (
    select workload, experiment, design, subject, {{ finding_runs(['raised']) }} as example_trace_ids
    from (select trace_id, kind, count(*) as raised from {{ ref('flags') }} where is_raised and changed is not true group by all) as flags
    inner join {{ ref('windowed_runs') }} using (trace_id)
    inner join found using (workload, experiment, design)
    {{ join_period('idle_flags', 'found.subject') }}
    where flags.kind is not distinct from found.subject and {{ is_in_period() }}
    group by workload, experiment, design, subject
)

select found.*, example_trace_ids
from found
left join examples
    on (found.workload, found.experiment, found.design, found.subject)
    is not distinct from (examples.workload, examples.experiment, examples.design, examples.subject)
