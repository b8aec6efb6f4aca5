-- One row per pair of levels, side and latency percentile: its value, and how far off that could be.
{{ config(materialized='ephemeral') }}

with places as (
    -- The limits by rank of a sample as large as the conversations, as fractions of all the runs' weight.
    select
        pair_id,
        side,
        metrics.metric,
        runs,
        conversations,
        percentile as fraction,
        round(sample) as size,
        ({{ limit_rank('size', 'fraction', -1) }} - 1) / size as low_fraction,
        {{ limit_rank('size', 'fraction', 1) }} / size as high_fraction
    from {{ ref('int_unpaired_means') }} as means, {{ ref('comparison_metrics') }} as metrics
    where means.metric = 'wall_seconds' and percentile is not null
),

ranked as (
    select
        pair_id,
        side,
        wall_seconds,
        sum(weight) over (partition by pair_id, side order by wall_seconds)
            / sum(weight) over (partition by pair_id, side) as share_up_to
    from {{ ref('int_unpaired_runs') }}
    where wall_seconds is not null
)

select
    pair_id,
    side,
    metric,
    runs,
    conversations,
    min(wall_seconds) filter (share_up_to >= fraction - 1e-12) as value,
    min(wall_seconds) filter (share_up_to >= high_fraction - 1e-12) - value as above,
    value - min(wall_seconds) filter (share_up_to > low_fraction + 1e-12) as below
from ranked
inner join places using (pair_id, side)
group by pair_id, side, metric, runs, conversations
