-- One row per design, stage and cause of cache misses. A changed prefix is located in the worst miss, by block and offset.
{{ config(materialized='table') }}

with replayed as (
    select *, hash(workload, experiment, design, stage) as stage_key from {{ ref('int_cache_misses_4_replay') }}
),

causes as (
    select
        stage_key,
        workload,
        experiment,
        design,
        stage,
        cause,
        {%- for column in ['calls', 'expired_calls', 'rewriting_calls', 'turn_start_calls'] %}
        sum({{ column }})::bigint as {{ column }},
        {%- endfor %}
        sum(missed_tokens) as missed_tokens,
        sum(cost_usd) as cost_usd,
        {{ weighted_total('cost_usd') }} as estimated_cost_usd,
        count(distinct missing_trace_id) as runs,
        max_by(missing_trace_id, (missed_tokens, missing_trace_id), 5) as example_trace_ids,
        max(worst) as worst
    from replayed
    where cause is not null
    group by all
),

waits as (
    select stage_key, cause, {{ weighted_percentile('wait', 0.5) }} as idle_seconds_p50
    from (select *, unnest(waits) as wait from replayed)
    group by stage_key, cause
),

stages as (
    select stage_key, sum(read_tokens) as stage_read_tokens from replayed group by stage_key
),

savings as (
    -- A remedy is applied to the whole stage, and so pays for the writes of calls that missed nothing.
    select
        stage_key,
        case
            when is_off then 'caching_off'
            when remedy = 'mark_history' then 'history_not_cached'
            when remedy = 'mark_opening' then 'opening_not_shared'
            when remedy = 'keep_for_an_hour' then 'expired'
            else cause
        end as mends,
        remedy,
        sum(saved) as saving_usd,
        {{ weighted_total('saved') }} as estimated_saving_usd
    from replayed
    unpivot (saved for remedy in (mark_history, mark_history_for_an_hour, mark_opening, keep_for_an_hour, keep_the_same))
    group by all
),

best as (
    select *, mends as cause
    from savings
    qualify row_number() over (partition by stage_key, mends order by estimated_saving_usd desc, remedy) = 1
),

-- A slice's worst miss may be another than the store's, and its earlier text may be of a run outside the slice.
unlocated as (
    from (select worst.trace_id as trace_id, worst.call_number as call_number, worst.change as change from causes where worst.change is not null)
    anti join {{ ref('int_cache_offsets') }} using (trace_id, call_number)
),

offsets as (
    from {{ ref('int_cache_offsets') }}
    union all by name
    from ({{ changed_offsets('unlocated', ref('int_all_text_places'), ref('int_all_span_texts')) }})
)

select
    workload,
    experiment,
    design,
    stage,
    cause,
    calls,
    missed_tokens,
    cost_usd,
    runs,
    expired_calls,
    rewriting_calls,
    idle_seconds_p50,
    worst.trace_id as worst_trace_id,
    worst.span_id as worst_span_id,
    worst.change.position as changed_position,
    worst.change.kind as changed_kind,
    worst.change.tool as changed_tool,
    changed_offset,
    estimated_cost_usd,
    saving_usd,
    estimated_saving_usd,
    remedy,
    worst.terms as terms,
    worst.must_ask as must_ask,
    turn_start_calls,
    stage_read_tokens,
    example_trace_ids
from causes
inner join stages using (stage_key)
left join waits using (stage_key, cause)
left join best using (stage_key, cause)
left join offsets on worst.trace_id = offsets.trace_id and worst.call_number = offsets.call_number
order by workload, experiment, design, missed_tokens desc, stage, cause
