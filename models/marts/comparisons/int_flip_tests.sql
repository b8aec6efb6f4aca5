-- One row per contrast and metric, with how often chance alone would give a total as large.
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
    select contrast_id, metric, bucket, sum(difference)::double as total, sum(difference ** 2 order by difference) as squares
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

doubtful as (
    -- Elsewhere the bound below settles it. Every list is padded to the longest, so that one set of signs serves all.
    select contrast_id, metric, total, len(totals) as buckets, list_resize(totals, max(len(totals)) over (), 0) as padded
    from totals
    where z between 1.5 and 4
),

signs as (
    -- Every pattern of the first twelve signs appears once, so up to twelve tasks nothing is left to chance.
    -- The others are the bits of an MD5 digest.
    select
        unhex(md5(draw::varchar))::bit as coins,
        [1 - 2 * if(bucket < 12, (draw >> bucket) & 1, get_bit(coins, bucket::integer)) for bucket in range(longest)]
            ::double[] as signs
    from range(4096) as numbers (draw), (select max(buckets) as longest from doubtful)
),

tried as (
    select
        contrast_id,
        metric,
        -- Where the patterns are a sample, the observed one counts among them.
        (buckets > 12)::integer as observed,
        (observed + count(*) filter (abs(list_dot_product(padded, signs)) >= abs(total) * (1 - 1e-9)))
            / (observed + count(*)) as chance
    from doubtful, signs
    group by contrast_id, metric, buckets
)

select
    contrast_id,
    metric,
    sign(total)::integer as direction,
    -- A sum of random signs has at most 3.18 times the normal tail (Bentkus and Dzindzalieva), which reaches
    -- smaller chances than 4,096 patterns can.
    least(1, chance, 3.18 * {{ normal_tails('z') }}) as p_value
from totals
left join tried using (contrast_id, metric)
order by contrast_id, metric
