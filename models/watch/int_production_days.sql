-- One row per design of production and UTC day on which a run of it started.
{{ config(materialized='table', scope='day') }}

select
    workload,
    design,
    {{ day_of_run() }} as day,
    count(*) as runs,
    count(*) filter (has_root) as rooted_runs,
    {{ estimated_endings() }},
    -- A day whose input is mostly one run's says little more than that run does.
    least(count(*), round({{ safe_divide('sum(input_tokens) ** 2', 'sum(input_tokens ** 2)') }}, 3)) as effective_runs,
    count(*) filter (score is not null or failure_class is not null) as judged_runs,
    quantile_disc(epoch_ms(started_at) % 86400000 // 1000, 0.75) as late_second,
    max(epoch_ms(started_at) % 86400000 // 1000) as last_second
from {{ ref('windowed_runs') }}
where experiment = 'production' and started_at is not null
group by all
