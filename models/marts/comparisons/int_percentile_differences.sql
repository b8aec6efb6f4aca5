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

draws as (
    select
        contrast_id,
        [
            (hash(draw * 1000003 + place // width) % tasks::ubigint)::bigint * width + place % width + 1
            for place in range(drawn * width)
        ] as picks,
        list_aggregate(list_select(baseline, picks), 'quantile_disc', {{ fractions }}) as before,
        list_aggregate(list_select(level, picks), 'quantile_disc', {{ fractions }}) as after
    from samples, range({{ var('bootstrap_draws') }}) as numbers (draw)
),

spreads as (
    select contrast_id, place, quantile_cont(after[place] - before[place], [0.025, 0.975]) as bounds
    from (select contrast_id, before, after, unnest({{ places }}) as place from draws)
    group by contrast_id, place
),

observed as (
    select
        contrast_id,
        tasks,
        sqrt(drawn / tasks) as scale,
        unnest({{ places }}) as place,
        unnest({{ fractions }}) as fraction,
        unnest(list_aggregate(baseline, 'quantile_disc', {{ fractions }})) as baseline_value,
        unnest(list_aggregate(level, 'quantile_disc', {{ fractions }})) as level_value,
        unnest(list_aggregate(baseline || level, 'quantile_disc', {{ fractions }})) as pooled_value
    from samples
)

select
    contrast_id,
    {{ percentiles | map(attribute='metric') | list | literal }}[place] as metric,
    fraction,
    tasks,
    baseline_value,
    level_value,
    pooled_value,
    level_value - baseline_value as difference,
    if(tasks > 1, difference + scale * (bounds[1] - difference), null) as ci_low,
    if(tasks > 1, difference + scale * (bounds[2] - difference), null) as ci_high
from observed
inner join spreads using (contrast_id, place)
order by contrast_id, metric
