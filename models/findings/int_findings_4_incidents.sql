-- One row per finding that is told on its own. One incident is one finding: a symptom is folded into the finding that
-- began with it, lasted as long, and lies nearest the cause. docs/watching.md lists the levels.
{{ config(materialized='ephemeral') }}

with changes as (
    select
        id, workload, subject, headline, changed_on, last_seen, symptom_level,
        kind = 'failure_cause' or (measure similar to '(tool|model)_.*') is true as has_own_subject,
        -- A cause of failure stands beside the regression that it explains, and takes in no other finding.
        coalesce(if(kind = 'failure_cause', null, symptom_level), case
            when kind in ('failing_tool', 'worse_release') then 1
            -- Waste explains a rise in cost or time, but not in failures.
            when cost_usd is not null and risk_runs is null then 5
        end) as level,
        fixed_on is null and status != 'ended' as is_standing
    from {{ ref('int_findings_3_statuses') }}
    where experiment = 'production' and (began_with_step or is_self_dated or has_earlier_days or has_risen)
),

pairs as (
    select symptom.id, symptom.headline, symptom.level, cause.id as cause_id, cause.level as cause_level
    from changes as symptom
    inner join changes as cause
        on symptom.workload = cause.workload and cause.level < symptom.symptom_level
        and abs(symptom.changed_on - cause.changed_on) <= 1
        and (cause.is_standing or not symptom.is_standing or cause.last_seen >= symptom.last_seen)
        -- Only a finding about the same tool or model accounts for its errors or its time.
        and (not symptom.has_own_subject or symptom.subject = cause.subject)
),

folded as (
    select cause_id as id, list(id order by level, id) as folded_ids, list(headline order by level, id) as folded_headlines
    from (from pairs qualify row_number() over (partition by id order by cause_id in (select id from pairs), cause_level, cause_id) = 1)
    group by cause_id
)

select *
from {{ ref('int_findings_3_statuses') }}
anti join pairs using (id)
left join folded using (id)
