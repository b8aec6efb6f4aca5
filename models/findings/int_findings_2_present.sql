-- One row per finding, with its dates. If its rate has changed, its figure and stake are those of its latest period.
{{ config(materialized='ephemeral') }}
{%- set own_figures = {} %}
{%- for model in model_names if 'figure' in meta_of(model).get('watch', {}) %}
{%- do own_figures.update({model.removeprefix('finding_'): meta_of(model).watch.figure}) %}
{%- endfor %}

with payers as (
    -- A finding that names no design is measured against its whole experiment.
    select workload, experiment, design, sum(runs) as runs, {{ total('spend_usd') }} as spend_usd,
        min(first_day) as first_day, max(last_day) as last_day
    from {{ ref('int_design_spend') }}
    group by grouping sets ((workload, experiment, design), (workload, experiment))
)

select
    {%- for column in [
        'id', 'workload', 'experiment', 'design', 'kind', 'subject', 'baseline', 'advice', 'chart', 'stake_is', 'trace_ids',
        'is_recent_change', 'symptom_level', 'ends_on', 'finding_model', 'paid_by'
    ] %}
    found.{{ column }},
    {%- endfor %}
    {%- for column in [
        'measure', 'rate', 'earlier_rate', 'levels', 'has_risen', 'began_with_step', 'first_counted_day', 'fell_on', 'latest_rate',
        'fixed_on'
    ] %}
    periods.{{ column }},
    {%- endfor %}
    -- What a fault cost is not always saved: a call that failed is still made, and a run that used to stop now goes on.
    if(found.stake_is = 'saving' or periods.saved_usd is null, periods.saved_usd, least(periods.saved_usd, fall_in_spend_usd)) as saved_usd,
    live.design is not null as is_live,
    coalesce(has_changed, false) as is_restated,
    -- The low end of the rate's interval, the rate and the high end, each as this kind's figure.
    list_transform(
        [
            if({{ is_share() }}, {{ wilson('least(1, periods.rate)', 'effective_runs', -1) }}, null),
            periods.rate,
            if({{ is_share() }}, {{ wilson('least(1, periods.rate)', 'effective_runs', 1) }}, null)
        ],
        lambda rate: case
            {%- for kind, figure in own_figures.items() %}
            when finding_model = {{ kind | literal }} then {{ figure }}
            {%- endfor %}
            when true then rate
        end
    ) as figures,
    found.first_seen is not null as is_self_dated,
    coalesce(periods.first_seen, found.first_seen, payers.first_day) as first_seen,
    coalesce(periods.last_seen, found.last_seen, payers.last_day) as last_seen,
    coalesce(periods.changed_on, found.first_seen) as changed_on,
    coalesce(periods.last_counted_day, found.last_seen, payers.last_day) as last_counted_day,
    if(is_restated, periods.since, coalesce(found.first_seen, payers.first_day)) as counted_since,
    coalesce(if(is_restated, {{ say_percent('periods.rate') }} || ' ' || found.rate_of, null), found.headline) as headline,
    if(is_restated, figures[2], found.figure) as figure,
    if(is_restated, least(figures[1], figures[3]), found.ci_low) as ci_low,
    if(is_restated, greatest(figures[1], figures[3]), found.ci_high) as ci_high,
    if(is_restated, periods.cost_usd, found.cost_usd) as cost_usd,
    if(is_restated and found.risk_runs is not null, periods.risk_runs, found.risk_runs) as risk_runs,
    if(is_restated, periods.design_runs, payers.runs) as design_runs,
    if(is_restated, periods.design_spend_usd, payers.spend_usd) as design_spend_usd,
    if(
        is_restated and found.rate_of is not null,
        format(
            'Counted in the {:,} runs from {} to {}. The days around them differ by more than chance.',
            periods.runs, periods.since, periods.until
        ),
        found.uncertainty
    ) as uncertainty,
    if(is_restated, format(
        e'select sum(hits) / sum(trials) as rate, {0} as figure,\n    {1}sum(cost_usd) as cost_usd, round({1}sum(risk_runs)) as risk_runs, '
            || e'sum(runs) as runs\nfrom daily_counts\nwhere id = \'{2}\' and day between \'{3}\' and \'{4}\'',
        case
            {%- for kind, figure in own_figures.items() %}
            when found.finding_model = {{ kind | literal }} then {{ figure | literal }}
            {%- endfor %}
            when true then 'rate'
        end,
        coalesce('(1 - ' || periods.usual_rate || ' / rate) * ', ''), found.id, periods.since, periods.until
    ), found.query) as query
from {{ ref('int_findings_1_gathered') }} as found
left join {{ ref('int_periods') }} as periods on found.id = periods.id
left join payers
    on found.workload = payers.workload and found.experiment = payers.experiment
    and coalesce(paid_by, found.design) is not distinct from payers.design
left join payers as live
    on found.workload = live.workload and live.experiment = 'production' and coalesce(paid_by, found.design) = live.design
