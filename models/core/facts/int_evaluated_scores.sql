-- One row per trace with an evaluation that may be its score: the one named by `score_name`, else those under [scores],
-- else those that measure quality, a label's before a span's. Where that leaves several names, the score is NULL.
{{ config(materialized='table') }}

with candidates as (
    select *, {{ is_configured_score('name') }} as is_configured
    from {{ ref('evaluations') }}
    where is_latest and {{ may_be_the_score('name') }}
    qualify (is_configured, is_from_label) = max((is_configured, is_from_label)) over (partition by trace_id)
)

select
    trace_id,
    case when min(candidates.name) = max(candidates.name) then min(candidates.name) end as name,
    case when min(candidates.name) = max(candidates.name) then avg(candidates.score) end::decimal(18, 12) as score,
    bool_or(candidates.is_from_label) as is_from_label,
    min(candidates.name) = max(candidates.name) and count(candidates.score) = 0
        and count(coalesce(value::varchar, label)) > 0 as is_unreadable
from candidates
group by trace_id
