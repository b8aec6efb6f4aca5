-- One row per design that misses the latency commitment by more than chance explains, with where its late runs lose time.
{{ config(materialized='ephemeral') }}

with found as (
    select
        workload,
        experiment,
        design,
        {{ finding_figures(
            'design_summary',
            {'figure': 'commitment_attainment', 'risk_runs': 'late_runs'},
            'timed_runs, commitment_seconds, latency_p50, latency_p95'
        ) }},
        {{ wilson('figure', 'effective_timed_runs', -1) }} as ci_low,
        {{ wilson('figure', 'effective_timed_runs', 1) }} as ci_high,
        timed_runs,
        effective_timed_runs,
        commitment_seconds
    from {{ ref('design_summary') }}
    where timed_runs >= {{ var('finding_min_sample') }}
        and (
            {{ wilson('commitment_attainment', 'effective_timed_runs', 1) }} < {{ var('commitment_share') }}
            or {{ has_period('missed_commitment') }}
        )
),

runs as (
    select
        trace_id, workload, experiment, design, wall_seconds, queue_seconds, coordination_seconds, sampling_weight,
        wall_seconds > commitment_seconds as is_late,
        sum({{ weight() }}) over (partition by workload, experiment, design, is_late) as runs_alike
    from {{ ref('windowed_runs') }}
    inner join found using (workload, experiment, design)
    {{ join_period('missed_commitment') }}
    where wall_seconds is not null and {{ is_in_period() }}
),

waits as (
    select trace_id, 'stage' as place, stage as name, (end_ns - start_ns) / 1e9 as seconds from {{ ref('llm_calls') }}
    union all
    select trace_id, 'tool', tool, duration_ns / 1e9 from {{ ref('int_tool_rows') }} where not is_handoff
    union all
    select trace_id, unnest(['queue', 'coordination']), null, unnest([queue_seconds, coordination_seconds]) from runs
),

slowest as (
    select
        workload,
        experiment,
        design,
        place,
        name,
        {{ weighted_total('if(is_late, seconds, null)') }} / any_value(runs_alike) filter (is_late) as late_seconds,
        coalesce({{ weighted_total('if(is_late, null, seconds)') }} / any_value(runs_alike) filter (not is_late), 0) as usual_seconds
    from waits
    inner join runs using (trace_id)
    where seconds between 0 and wall_seconds
    group by workload, experiment, design, place, name
    qualify row_number() over (partition by workload, experiment, design order by late_seconds - usual_seconds desc, place, name) = 1
),

examples as (
    select workload, experiment, design, {{ finding_runs(['wall_seconds']) }} as example_trace_ids
    from runs
    where is_late
    group by workload, experiment, design
)

select
    found.* exclude (timed_runs, effective_timed_runs, commitment_seconds),
    coalesce(name, place) as subject,
    '' as id_key,
    example_trace_ids,
    -- Rounded down, so that a miss never reads as the commitment itself.
    format(
        '{:g}% of runs finish within {:g} s, against a commitment of {:g}%',
        floor(round(1000 * figure, 6)) / 10, commitment_seconds, 100 * {{ var('commitment_share') }}::double
    ) as headline,
    format('of runs take over {:g} s, though {:g}% are promised not to', commitment_seconds, 100 * {{ var('commitment_share') }}::double) as rate_of,
    format(
        '95% interval {} to {}, from {:,} timed runs.', {{ say_percent('ci_low') }}, {{ say_percent('ci_high') }}, timed_runs
    ) || {{ say_effective_sample('effective_timed_runs', 'timed_runs') }} as uncertainty,
    concat(
        'Start with ',
        case place
            when 'stage' then concat('the model calls', ' of ' || {{ say_name('name') }})
            when 'tool' then 'the tool ' || {{ say_name('name') }}
            when 'queue' then 'the queue'
            else 'the time between calls, retries included'
        end,
        ': a late run spends ' || {{ say_number('late_seconds') }} || ' s there',
        if(risk_runs < timed_runs, ', and one that is on time ' || {{ say_number('usual_seconds') }} || ' s', null),
        '.'
    ) as advice,
    'latency' as chart
from found
left join slowest using (workload, experiment, design)
left join examples using (workload, experiment, design)
