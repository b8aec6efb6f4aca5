-- One row per trace, with its facts once labels and evaluations have had their say.
{{ config(materialized='ephemeral') }}

with labelled as (
    {{ label_facts(ref('int_label_matches')) }}
),

merged as (
    select
        traces.* replace (map_concat(traces.facts, labelled.facts) as facts),
        labelled.trace_id is not null as is_labelled,
        labelled.facts['score'] is not null as has_labelled_score,
        evaluated.score as evaluated_score,
        evaluated.is_unreadable as is_evaluation_unreadable
    from {{ ref('int_traces') }} as traces
    left join labelled using (trace_id)
    left join {{ ref('int_evaluated_scores') }} as evaluated using (trace_id)
),

other_scales as (
    select coalesce(facts['workload'], 'unknown') as workload
    from {{ ref('int_traces') }}
    group by all
    having {{ is_on_another_scale("facts['score']") }}
),

typed as (
    select
        * exclude (facts, evaluated_score, has_labelled_score),
        coalesce(facts['workload'], 'unknown') as workload,
        coalesce(facts['experiment'], 'production') as experiment,
        coalesce(facts['design'], 'default') as design,
        {%- for fact in ['task_id', 'trial', 'class', 'failure_stage', 'route', 'result'] %}
        facts['{{ fact }}'] as {{ fact }},
        {%- endfor %}
        if(lower(facts['failure_class']) in ('none', 'null', 'n/a'), null, facts['failure_class']) as failure_class,
        lower(trim(facts['outcome'])) as stated_outcome,
        facts['score'] as stated_score,
        case
            when stated_score is null then evaluated_score
            when has_labelled_score or workload not in (from other_scales) then {{ as_score('stated_score') }}
        end as score,
        facts['enqueued_at'] as stated_arrival,
        coalesce(try_cast(stated_arrival as bigint), try(epoch_ns(stated_arrival::timestamptz))) as arrival_ns,
        map_from_entries(list_sort(
            [(entry.key[8:], entry.value) for entry in map_entries(facts) if starts_with(entry.key, 'factor.')]
        )) as factors
    from merged
)

select
    * exclude (stated_outcome, stated_score, stated_arrival, arrival_ns, is_evaluation_unreadable),
    case
        when stated_outcome in ('completed', 'success', 'succeeded', 'ok') then 'completed'
        when stated_outcome in ('failed', 'failure', 'error') then 'failed'
        when stated_outcome = 'halted' then 'halted'
        when stated_outcome is null and has_root then if(ended_in_error, 'failed', 'completed')
    end as outcome,
    -- The queue's clock may run a little ahead of the worker's; a wait is never negative.
    if(
        arrival_ns >= start_ns - {{ (var('max_run_days') * 86400 * 1000000000) | int }},
        least(arrival_ns, start_ns),
        null
    ) as enqueued_ns,
    nullif(concat_ws(
        ', ',
        if(stated_outcome is not null and outcome is null, 'outcome', null),
        if((stated_score is not null or is_evaluation_unreadable) and score is null, 'score', null),
        if(stated_arrival is not null and enqueued_ns is null, 'enqueued_at', null)
    ), '') as unreadable_facts
from typed
