-- One row per workload and lasting step for the worse: in its failures, score, cost or latency, or in a tool's or a
-- model's errors or time. `int_periods` finds the steps, and `int_findings` gives them their figures.
{{ config(materialized='ephemeral') }}

with steps as (
    select * from {{ ref('int_periods') }} where kind = 'regression'
),

surroundings as (
    -- Amounts for each run of the workload, in the period and in the weeks before the step.
    select
        steps.id,
        {%- for prefix, days in [('', 'day >= since'), ('earlier_', 'day < first_seen')] %}
        sum(counts.trials) filter (counts.measure = 'latency' and {{ days }}) as {{ prefix }}all_runs,
        sum(counts.hits) filter (counts.id = steps.id and {{ days }}) / {{ prefix }}all_runs as {{ prefix }}hits_per_run,
        sum(counts.trials) filter (counts.id = steps.id and {{ days }}) / {{ prefix }}all_runs as {{ prefix }}trials_per_run,
        {%- endfor %}
        sum(counts.hits) filter (counts.measure = 'latency' and day < first_seen) / earlier_all_runs as earlier_latency
    from steps
    inner join {{ ref('daily_counts') }} as counts
        on steps.workload = counts.workload and day between first_seen - {{ var('regression_usual_days') }} and until
    where counts.measure is not null
    group by steps.id
),

found as (
    select
        *,
        case
            when measure = 'score' then {{ say_number('100 * (1 - rate)') }} || ' of 100'
            when measure = 'cost_per_run' then {{ say_usd('1000 * rate') }}
            when {{ is_share() }} then {{ say_percent('rate') }}
            else {{ say_number('rate') }} || ' s'
        end as level,
        case
            when measure = 'score' then {{ say_number('100 * (1 - usual_rate)') }}
            when measure = 'cost_per_run' then {{ say_usd('1000 * usual_rate') }}
            when {{ is_share() }} then {{ say_percent('usual_rate') }}
            else {{ say_number('usual_rate') }} || ' s'
        end as usual_level,
        if(measure like 'tool%', {{ say_name('subject') }}, {{ say_arm('subject') }}) as name
    from steps
    left join surroundings using (id)
    where case
        -- When needless quick calls are dropped, the mean call is slower and no run is. And a step that is a hundredth
        -- of a run can take twice as long without anybody noticing.
        when measure like '%_time' then hits_per_run - earlier_hits_per_run >= {{ var('regression_time_share') }} * earlier_latency
        when measure like '%_errors' then hits_per_run > earlier_hits_per_run * (1 + {{ var('regression_rise') }})
        -- If other runs now have a price or a score than before, the mean is of other runs.
        when measure in ('cost_per_run', 'score') then trials_per_run / earlier_trials_per_run between 2 / 3 and 3 / 2
    end is not false
),

causes as (
    select id, string_agg(case
        when dimension = 'prompt' then if(is_new, 'the system prompt changed that day', 'most of it is in runs with one system prompt')
        when is_new then {{ say_dimension('dimension', 'value') }} || ' began that day'
        else 'most of it is in runs with ' || {{ say_dimension('dimension', 'value') }}
    end, ', and ' order by place) as cause
    from (from {{ ref('int_regression_causes') }} qualify rank() over (partition by id order by place) <= 3)
    group by id
),

examples as (
    select id, {{ finding_runs(['measures.hits - usual_rate * measures.trials']) }} as example_trace_ids
    from {{ ref('int_regressed_measures') }} as measures
    inner join steps
        on (measures.workload, measures.measure, measures.subject) is not distinct from (steps.workload, steps.measure, steps.subject)
    where day between since and until and measures.hits > usual_rate * measures.trials
    group by id
)

select
    workload,
    'production' as experiment,
    if(measure similar to '(tool|model)_.*', subject, measure) as subject,
    concat_ws(' ', measure, found.subject) as id_key,
    risk_runs,
    true as is_recent_change,
    changed_on + {{ var('regression_days') }} as ends_on,
    case
        when measure like '%_errors' then 2
        when measure = 'failure_rate' then 3
        when measure = 'score' then 4
        when measure like '%_time' then 5
        when measure = 'latency' then 7
        -- One day's rise in cost is better told as a jump in spend.
        else if(last_seen > first_seen, 6, 9)
    end as symptom_level,
    example_trace_ids,
    concat(
        case
            when measure = 'failure_rate' then format('{} of runs do not complete', level)
            when measure = 'score' then concat('Completed runs score ', level, ' on ' || {{ say_name('found.subject') }})
            when measure = 'cost_per_run' then format('1,000 runs cost {}', level)
            when measure = 'latency' then format('A run takes {} on average', level)
            when measure like '%_errors' then format('{} of calls to {} fail', level, name)
            else format('A call to {} takes {} on average', name, level)
        end,
        format(', against {} before {}', usual_level, first_seen),
        if(changed_on > first_seen + 1, format('; it rose again on {}', changed_on), ''),
        ': ' || cause
    ) as headline,
    format('Counted in the {:,} runs from {} to {}. The step is more than runs and days vary by chance.', runs, since, until) || if(
        {{ is_share() }}, '', ' No run counts for more than ten times its day''s 90th percentile.'
    ) as uncertainty,
    case
        when cause is not null then format('Open the examples, and see what changed on {}. Undo it, or dismiss this if it was meant.', changed_on)
        when name is not null then format(
            'Ask what changed in {} on {}. No release, model, prompt or attribute of the runs accounts for it.', name, changed_on
        )
        else format('Compare the examples with runs from before {}. No release, model, prompt or attribute accounts for it.', changed_on)
    end as advice,
    'trends' as chart
from found
left join causes using (id)
left join examples using (id)
