-- One row per conversation that was evaluated as a whole. Its score is chosen among its evaluations as a run's is.
{{ config(materialized='ephemeral') }}

with keys as (
    select distinct conversation_id, {{ conversation_key() }} as conversation_key from {{ ref('runs') }} where conversation_id is not null
),

given as (
    select conversation_key, time_ns, name, value, label
    from {{ ref('stg_logged_evaluations') }}
    inner join keys on judged_conversation_id = conversation_id
    union all
    -- One that a run carries is of that run's conversation. A later trace names the conversation by its id.
    select coalesce(turns.conversation_key, keys.conversation_key), time_ns, name, value, label
    from {{ ref('stg_span_evaluations') }} as carried
    inner join (select trace_id, facts['conversation_id'] as named_id from {{ ref('int_traces') }}) using (trace_id)
    left join {{ ref('int_turns') }} as turns on carried.judged_trace_id = turns.trace_id
    left join keys on keys.conversation_id = if(turns.trace_id is null, named_id, null)
    where is_of_conversation
),

latest as (
    select *, {{ number_and_word() }}
    from given
    qualify row_number() over (partition by conversation_key, name order by time_ns desc nulls last, value desc, label desc) = 1
),

scored as (
    select
        *,
        {{ is_configured_score('name') }} as is_configured,
        case
            when is_configured or name not in (select name from latest group by name having {{ is_on_another_scale('number') }})
                then {{ evaluation_score() }}
        end as score,
        {{ may_be_the_score('name') }} and is_configured = max(is_configured and {{ may_be_the_score('name') }}) over (partition by conversation_key)
            as is_candidate
    from latest
)

select
    conversation_key,
    map_from_entries(list((name, coalesce(word, value)) order by name)) as evaluations,
    case when count(*) filter (is_candidate) = 1 then max(score::double) filter (is_candidate) end as score
from scored
group by conversation_key
