-- One row per finding that is worth telling, with its status.
{{ config(materialized='ephemeral') }}
{%- set matched = ['id', 'kind', 'workload', 'design', 'subject'] %}

with dismissals as (
    select {% for name in matched + ['reason'] %}null::varchar as {{ name }}, {% endfor %}null::date as dismissed_on, null::date as until
    where false
    {%- for entry in settings.dismissals %}
    union all
    select
        {% for name in matched + ['reason'] %}{{ entry.get(name) | literal }}, {% endfor %}
        {{ entry.on | literal }}::date, {{ entry.get('until') | literal }}::date
    {%- endfor %}
),

dated as (
    select
        found.*,
        {{ safe_divide('cost_usd', 'design_spend_usd') }} as spend_share,
        present_day,
        dismissals.reason as dismissed_because,
        dismissed_on,
        coalesce([level.rate for level in levels if level.first_day <= dismissed_on][-1], levels[1].rate) as dismissed_rate,
        -- A new design or tool has no days of its own to compare with. Its finding is news if its workload has, and if
        -- the design before it did not have the same.
        case
            when is_self_dated then first_seen > presents.first_day
            when rate is not null then began_with_step or (
                first_counted_day - presents.first_day >= {{ var('watch_min_days') }}
                and first_seen = min(first_seen) over (partition by found.workload, found.experiment, found.kind, found.subject)
            )
        end as has_earlier_days
    from {{ ref('int_findings_2_present') }} as found
    left join {{ ref('int_presents') }} as presents on found.workload = presents.workload and found.experiment = 'production'
    left join dismissals
        on coalesce(dismissals.until >= coalesce(present_day, found.last_seen), true)
        {%- for name in matched %}
        and (dismissals.{{ name }} is null or dismissals.{{ name }} = {{ name_or_stand_in('found.subject') if name == 'subject' else 'found.' ~ name }})
        {%- endfor %}
    -- A change's stake is over the days since it began, so a long history must not make it look small.
    where risk_runs > 0 or (
        (cost_usd <= 0 or (spend_share < {{ var('finding_min_spend_share') }} and not is_recent_change)) is not true
    )
    qualify row_number() over (partition by found.id order by dismissed_on desc, dismissals.reason) = 1
)

select
    * replace (least(last_seen, present_day) as last_seen),
    case
        when fixed_on is not null then 'fixed'
        -- With few runs, or a fault that struck only once, a fix may never be proven.
        when present_day >= least(ends_on, last_counted_day + {{ var('ended_days') }}, last_seen + {{ 2 * var('ended_days') }}) then 'ended'
        when dismissed_on is not null and rate >= {{ 1 + var('worse_rise') }} * dismissed_rate then 'worse'
        when dismissed_on is not null then 'dismissed'
        when has_earlier_days and present_day - first_seen < {{ var('news_days') }} then 'new'
        when has_risen then 'worse'
        else 'ongoing'
    end as status
from dated
