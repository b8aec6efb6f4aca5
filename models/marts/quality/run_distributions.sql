-- One row per design, measure and bin that holds a run. The designs of an experiment share their bins.
{{ config(materialized='table') }}
{%- set measures = "['wall_seconds', 'input_tokens']" %}

with ranges as (
    -- From p99 and not the largest value, which one stuck run would set.
    select
        workload,
        experiment,
        unnest({{ measures }}) as measure,
        unnest([max(latency_p99), max(input_tokens_p99)::double]) as p99,
        unnest([0.001, 1]) as finest_width
    from {{ ref('design_summary') }}
    group by workload, experiment
),

widths as (
    -- The smallest of 1, 2 or 5 times a power of ten that reaches p99 in 40 bins.
    select
        *,
        greatest(p99 / 40, finest_width) as rough,
        pow(10, floor(log10(rough))) as decade,
        decade * case when rough <= decade
            then 1 when rough <= 2 * decade
            then 2 when rough <= 5 * decade
            then 5 else 10 end as width,
        floor(round(greatest(p99, 0) * 1.2 / width, 9)) + 1 as last_bin
    from ranges
),

measured as (
    select
        workload,
        experiment,
        design,
        replans,
        sampling_weight,
        unnest({{ measures }}) as measure,
        unnest([wall_seconds, input_tokens::double]) as amount
    from {{ ref('windowed_runs') }}
),

binned as (
    -- Rounded first, or 0.3 / 0.1 would fall just short of bin 3.
    select *, least(floor(round(greatest(amount, 0) / width, 9)), last_bin) as bin
    from measured
    inner join widths using (workload, experiment, measure)
    where amount is not null
)

select
    workload,
    experiment,
    design,
    measure,
    round(bin * width, 9) as bin_start,
    round(width, 9) as bin_width,
    bin = last_bin as is_open_ended,
    count(*) as runs,
    count(*) filter (replans > 0) as replanned_runs,
    {{ weighted_count() }} as estimated_runs,
    {{ weighted_count('replans > 0') }} as estimated_replanned_runs
from binned
group by workload, experiment, design, measure, bin, width, last_bin
order by workload, experiment, design, measure, bin_start
