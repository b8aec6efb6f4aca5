-- One row per contrast and latency percentile, with its interval from a bootstrap over tasks.
-- A percentile is of runs, not of tasks' means: averaging trials first would smooth away the tail that it is there to show.
{{ config(materialized='table') }}
{%- set percentiles = seed_rows('comparison_metrics') | selectattr('percentile') | list %}
{%- set fractions = percentiles | map(attribute='percentile') | list | literal ~ '::decimal(5, 4)[]' %}
{%- set places = 'generate_series(1, ' ~ percentiles | length ~ ')' %}
{#- Past this many runs, each draw takes fewer tasks and its spread is scaled down to match. #}
{%- set most_runs_per_draw = 2000 %}

with tasks as (
    select
        contrast_id,
        task_id,
        baseline_latencies,
        level_latencies,
        ceil(avg(len(baseline_latencies) + len(level_latencies)) over (partition by contrast_id) / 2)::bigint as width
    from {{ ref('int_paired_tasks') }}
    where baseline_latencies is not null
),

samples as (
    -- Every task gives the same number of values, so that each weighs the same in both arms however often it ran.
    select
        contrast_id,
        count(*) as tasks,
        any_value(width) as width,
        least(count(*), greatest(50, {{ most_runs_per_draw }} // any_value(width))) as drawn,
        {%- for side in ['baseline', 'level'] %}
        flatten(list(
            [
                {{ side }}_latencies[
                    (2 * place + 1) * len({{ side }}_latencies) // (2 * width) + 1
                ] for place in range(width)
            ]
            order by task_id
        )) as {{ side }}{{ ',' if not loop.last }}
        {%- endfor %}
    from tasks
    group by contrast_id
),

randoms as (
    -- From MD5, which is the same everywhere. DuckDB's own hash() and random() may change with its version.
    select draw, [('0x' || left(md5(draw || ':' || place), 12))::bigint for place in range(most)] as randoms
    from range({{ var('bootstrap_draws') }}) as numbers (draw), (select max(drawn) as most from samples)
),

picks as (
    select
        tasks,
        width,
        [randoms[place // width + 1] % tasks * width + place % width + 1 for place in range(drawn * width)] as picks
    from randoms, (select distinct tasks, width, drawn from samples where tasks > 1)
),

draws as (
    select
        contrast_id,
        list_aggregate(list_select(baseline, picks), 'quantile_disc', {{ fractions }}) as before,
        list_aggregate(list_select(level, picks), 'quantile_disc', {{ fractions }}) as after
    from picks
    inner join samples using (tasks, width)
),

spreads as (
    select contrast_id, place, quantile_cont(after[place] - before[place], [0.025, 0.975]) as bounds
    from (select contrast_id, before, after, unnest({{ places }}) as place from draws)
    group by contrast_id, place
),

observed as (
    select
        *,
        unnest({{ places }}) as place,
        unnest({{ fractions }}) as fraction,
        unnest(list_aggregate(baseline, 'quantile_disc', {{ fractions }})) as baseline_value,
        unnest(list_aggregate(level, 'quantile_disc', {{ fractions }})) as level_value,
        unnest(list_aggregate(baseline || level, 'quantile_disc', {{ fractions }})) as pooled_value
    from samples
),

ranked as (
    -- The bootstrap is too narrow for a gate when few runs lie beyond the percentile. Limits by rank never are.
    select
        *,
        {%- for side in ['baseline', 'level'] %}
        list_sort({{ side }})[{{ limit_rank('tasks', 'fraction', 1) }} * width] - {{ side }}_value as {{ side }}_above,
        {{ side }}_value - list_sort({{ side }})[({{ limit_rank('tasks', 'fraction', -1) }} - 1) * width + 1]
            as {{ side }}_below,
        {%- endfor %}
        -- Where the same tasks are slow in both arms, the two percentiles err together. One such task may be chance.
        len([run for run in list_zip(baseline, level) if run[1] > baseline_value and run[2] > level_value]) / width - 1
            as slow_in_both,
        greatest(0, (slow_in_both / tasks - (1 - fraction) ** 2) / (fraction * (1 - fraction))) as correlation
    from observed
)

select
    contrast_id,
    {{ percentiles | map(attribute='metric') | list | literal }}[place] as metric,
    tasks,
    baseline_value,
    level_value,
    pooled_value,
    level_value - baseline_value as difference,
    difference + sqrt(drawn / tasks) * (bounds[1] - difference) as ci_low,
    difference + sqrt(drawn / tasks) * (bounds[2] - difference) as ci_high,
    difference + {{ joint_margin('level_above', 'baseline_below', 'correlation') }} as largest_rise,
    -difference + {{ joint_margin('baseline_above', 'level_below', 'correlation') }} as largest_fall
from ranked
left join spreads using (contrast_id, place)
order by contrast_id, metric
