-- One row per contrast and metric, saying whether chance alone would rarely give a total as large.
-- Between equal designs each task's difference is as likely to have had the other sign, so trying other signs is
-- an exact test at any number of tasks, which Student's t is not when a few flipped tasks are all there is.
{{ config(materialized='table') }}

with differences as (
    select
        contrast_id,
        metric,
        difference::decimal(38, 12) as difference,
        -- Flipping groups of tasks is exact too, and bounds the work.
        (row_number() over (partition by contrast_id, metric order by task_id) - 1) % 128 as bucket
    from {{ ref('int_task_differences') }}
    where difference != 0
),

buckets as (
    select contrast_id, metric, bucket, sum(difference)::double as total, sum(pow(difference, 2)) as squares
    from differences
    group by contrast_id, metric, bucket
),

totals as (
    select
        contrast_id,
        metric,
        list(total order by bucket) as totals,
        list_sum(totals) as total,
        abs(list_sum(totals)) / sqrt(list_sum(list(squares order by bucket))) as z
    from buckets
    group by contrast_id, metric
),

signs as (
    -- Every pattern of the first twelve signs appears once, so up to twelve tasks nothing is left to the seed.
    select
        [
            1.0 - 2 * if(
                bucket < 12, (draw >> bucket) & 1, (hash(draw * 128 + bucket) % 2)::bigint
            ) for bucket in range(128)
        ]::double[] as signs
    from range(4096) as numbers (draw)
    where exists (from totals where z between 1 and 2.717)
),

tried as (
    -- Beyond 2.717, Hoeffding's inequality already puts the chance under 5%. Below 1 there is nothing to test.
    select contrast_id, metric, {{ rate('abs(list_dot_product(padded, signs)) >= abs(total) * (1 - 1e-9)') }} as chance
    from (select *, list_resize(totals, 128, 0) as padded from totals where z between 1 and 2.717), signs
    group by contrast_id, metric
)

select contrast_id, metric, if(z > 2.717 or chance <= 0.05, sign(total), 0)::integer as direction
from totals
left join tried using (contrast_id, metric)
order by contrast_id, metric
