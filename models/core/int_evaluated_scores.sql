-- One row per trace that an evaluation gives a score: the one named by `score_name`, else the only one under [scores],
-- else the only one that measures quality.
{{ config(materialized='table') }}

with candidates as (
    select *, {{ is_configured_score('name') }} as is_configured
    from {{ ref('evaluations') }}
    where is_latest and
    {%- if var('score_name') %} {{ score_key('name') }} = {{ score_key(var('score_name') | literal) }}
    {%- else %} (is_configured or not {{ is_better_when_low('name') }})
    {%- endif %}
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
