-- One row per release of production that is measurably and materially worse than the one before it.
{{ config(materialized='ephemeral') }}
{%- set means = seed_rows('comparison_metrics') | rejectattr('percentile') | list %}
{%- set stakes = {
    'risk_runs': "if(metric in ('completion', 'score'), -difference * release_runs, null)",
    'cost_usd': "if(metric = 'cost_usd', difference * release_runs, null)"
} %}

with losses as (
    select
        *,
        metric in ('completion', 'score') as is_share,
        {{ var('finding_release_rise') }} * if(is_share, 1 - baseline_value, baseline_value) as material_rise
    from {{ ref('int_sound_differences') }}
    where kind = 'release' and verdict = 'worse'
        and abs(difference) >= if(is_share, least({{ var('finding_tolerated_loss') }}, material_rise), material_rise)
    qualify row_number() over (
        partition by workload, experiment, level
        order by list_position(['completion', 'score', 'cost_usd', 'wall_seconds'], metric)
    ) = 1
),

gaps as (
    select
        losses.workload,
        losses.experiment,
        level,
        trace_id,
        {{ day_of_run() }} as day,
        sign(difference) * (case metric
            -- As in the comparison, a crash that nothing scored scores 0.
            when 'score' then coalesce(score, if({{ is_crash('outcome') }}, 0, null))
            {%- for row in means if row.metric != 'score' %}
            when '{{ row.metric }}' then {{ row.run_value }}
            {%- endfor %}
        end - baseline_value) as gap
    from losses
    inner join {{ ref('windowed_runs') }} as runs
        on (losses.workload, losses.experiment, level) = (runs.workload, runs.experiment, release)
),

releases as (
    select workload, experiment, level, count(*) as release_runs, min(day) as first_seen, max(day) as last_seen,
        {{ finding_runs(['gap']) }} filter (gap > 0) as examples
    from gaps
    group by all
)

select
    workload,
    experiment,
    level as subject,
    baseline,
    difference as figure,
    ci_low,
    ci_high,
    {%- for name, stake in stakes.items() %}
    {{ stake }} as {{ name }},
    {%- endfor %}
    true as is_recent_change,
    level as id_key,
    first_seen,
    last_seen,
    -- It has been replaced, or rolled back. What outlives it is found as a regression.
    last_seen + 3 as ends_on,
    -- A canary shows that the release is to blame. Adjacent periods show no more than a regression does.
    if(basis = 'same days', null, 8) as symptom_level,
    examples as example_trace_ids,
    format('Release {} {} for {}', {{ say_arm('level') }}, case metric
        when 'completion' then format(
            'does not complete {} of runs, against {}',
            {{ say_percent('1 - level_value') }}, {{ say_percent('1 - baseline_value') }}
        )
        when 'score' then format(
            'scores {} of 100, against {}', {{ say_number('100 * level_value') }}, {{ say_number('100 * baseline_value') }}
        )
        when 'cost_usd' then format(
            'costs {} per 1,000 runs, against {}',
            {{ say_usd('1000 * level_value') }}, {{ say_usd('1000 * baseline_value') }}
        )
        else format('takes {} s a run, against {} s', {{ say_number('level_value') }}, {{ say_number('baseline_value') }})
    end, {{ say_arm('baseline') }}) as headline,
    format('95% interval {}, on {:,} and {:,} runs. {}', case
        when is_share
            then format('{} to {} points worse', {{ say_number('-100 * ci_high') }}, {{ say_number('-100 * ci_low') }})
        when metric = 'cost_usd'
            then format('{} to {} more', {{ say_usd('1000 * ci_low') }}, {{ say_usd('1000 * ci_high') }})
        else format('{} to {} s slower', {{ say_number('ci_low') }}, {{ say_number('ci_high') }})
    end, runs, baseline_runs, caveat) || {{ say_allowed_for('comparisons') }} as uncertainty,
    format(
        'Open the examples. If {} is to blame and still runs, fix it or go back to {}.',
        {{ say_arm('level') }}, {{ say_arm('baseline') }}
    ) as advice,
    'releases' as chart,
    replace({{ finding_query(
        'unpaired_comparisons\ninner join (select workload, experiment, count(*) as release_runs from windowed_runs '
            ~ 'where release = $subject group by all) using (workload, experiment)',
        'difference as figure, ' ~ stakes.risk_runs ~ ' as risk_runs,\n    ' ~ stakes.cost_usd ~ ' as cost_usd,\n    '
            ~ 'metric, release_runs, baseline_value, level_value, ci_low, ci_high, p_value, basis',
        "dimension = 'release' and level = $subject and baseline = $baseline and metric = $metric"
    ) }}, '$metric', {{ as_sql_literal('metric') }}) as query
from losses
inner join releases using (workload, experiment, level)
inner join (
    select workload, experiment, baseline, level, metric, level_value, runs, baseline_runs, caveat, basis
    from {{ ref('unpaired_comparisons') }}
    where dimension = 'release'
) using (workload, experiment, baseline, level, metric)
