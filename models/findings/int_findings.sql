-- One row per finding, present or past, with the public columns and up to a hundred of its runs.
{{ config(materialized='table') }}
{%- set names = ['workload', 'experiment', 'design', 'baseline'] %}

with staked as (
    select
        *,
        status in ('new', 'worse', 'ongoing') as is_present,
        case when coalesce(experiment, 'production') = 'production' then 1 when is_live then 2 else 3 end as tier,
        case when risk_runs is not null then 'risk' when cost_usd is not null then 'money' end as ranked_by,
        -- Periods differ in length, so production's stakes are compared by the day. A day or two says little about
        -- a rate, unless a step began it, so a shorter period counts as a week.
        coalesce(if(is_present, present_day, last_seen) - counted_since + 1, 1) as days,
        coalesce(risk_runs, cost_usd) / if(tier = 1, greatest(days, if(earlier_rate is null, 7, 1)), 1) as stake,
        (workload, experiment, design, kind, subject, baseline, headline, figure, query) as tie_break,
        -- One fault that shows in five designs must not fill the top five places.
        row_number() over (partition by is_present, tier, workload, kind order by stake desc, tie_break) > 1 as is_repeat
    from {{ ref('int_findings_4_incidents') }}
),

placed as (
    -- There is no exchange rate between dollars and harmed runs, so the two lists take turns.
    select *, row_number() over (partition by is_present, tier, is_repeat, ranked_by order by stake desc, tie_break) as place
    from staked
)

select
    row_number() over (
        partition by is_present order by if(is_present, null, last_seen) desc, tier, is_repeat, ranked_by is null, place, ranked_by desc
    ) as rank,
    workload,
    experiment,
    design,
    kind,
    {{ name_or_stand_in('subject') }} as subject,
    baseline,
    headline,
    advice,
    figure,
    ci_low,
    ci_high,
    uncertainty,
    ranked_by,
    cost_usd,
    risk_runs,
    chart,
    {% for name in names %}replace({% endfor %}{{ filled_in('query', '$subject', 'placed.subject') }}
        {%- for name in names %},
        '${{ name }}', {{ as_sql_literal(name) }})
        {%- endfor %} as query,
    trace_ids[:5] as example_trace_ids,
    spend_share,
    1000 * cost_usd / design_runs as cost_per_thousand_runs_usd,
    case when cost_usd is not null then if(stake_is = 'saving', 'saving', 'cost') end as stake_is,
    id,
    status,
    first_seen,
    last_seen,
    if(status = 'fixed', fixed_on, changed_on) as changed_on,
    counted_since,
    rate,
    earlier_rate,
    {{ say_history() }} as history,
    coalesce(folded_ids, []) as folded_ids,
    paid_by,
    if(saved_usd > 0, saved_usd, null) as saved_usd,
    is_present,
    trace_ids,
    -- What a report needs to mark the examples, and to rank the parts of a split together.
    {model: finding_model, subject: placed.subject, tier: tier, stake: stake} as for_report
from placed
order by not is_present, rank
