-- One row per design and kind of flag that is raised often and has never changed an outcome.
{{ config(materialized='ephemeral') }}

select
    workload,
    experiment,
    design,
    kind as subject,
    0.0::double as figure,
    0.0::double as ci_low,
    {{ wilson('0', 'raised', 1) }} as ci_high,
    format(
        '{} were raised {:,} times and changed nothing', coalesce({{ say_name('kind') }} || ' flags', 'Flags of no kind'), raised
    ) as headline,
    'Up to ' || {{ say_percent('ci_high') }} || ' of such flags could still matter (95% interval).' as uncertainty,
    'Drop this check, unless one miss would be very costly.' as advice,
    'flags' as chart,
    {{ finding_query('flag_outcomes', 'kind, raised, changed, false_positives, value') }} as query
from {{ ref('flag_outcomes') }}
where changed = 0 and raised >= {{ var('finding_min_sample') }}
