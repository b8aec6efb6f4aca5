-- One row per run that is part of a conversation, with its place there and the input that an earlier run was sent whole.
{{ config(materialized='table', scope='conversation', check_per_trace=false) }}

with turns as (
    select
        trace_id,
        {{ conversation_key() }} as conversation_key,
        row_number() over (partition by conversation_key order by started_at, trace_id)::integer as turn,
        count(*) over (partition by conversation_key) as turns
    from {{ ref('runs') }}
    where conversation_id is not null
),

blocks as (
    select trace_id, call_number, digest, chars, new_chars from {{ ref('int_blocks') }} where added_for is null
    union all
    select call_trace_id, call_number, digest, chars, new_chars from {{ ref('int_history_blocks') }}
),

inherited as (
    -- A run's first call is sent, as new to the run, all that the history held before it.
    select call_trace_id as trace_id, added.call_number, any_value(histories.input_chars) - sum(chars) as chars
    from {{ ref('int_history_blocks') }} as added
    inner join {{ ref('int_histories') }} as histories on call_trace_id = histories.trace_id and added.span_id = histories.span_id
    semi join (from turns where turn > 1) as later on call_trace_id = later.trace_id
    where added.opens_thread and added.place > 1
    group by call_trace_id, added.call_number
),

sent as (
    select trace_id, call_number, new_chars, turn > min(turn) over (partition by conversation_key, digest) as was_sent_before
    from blocks
    inner join (from turns where turns > 1) using (trace_id)
    where new_chars is not null and chars > 0
),

sent_before as (
    select trace_id, call_number, sum(chars) as chars, bool_or(has_inherited) as has_inherited
    from (
        select trace_id, call_number, new_chars as chars, false as has_inherited from sent where was_sent_before
        union all
        select trace_id, call_number, chars, true from inherited
    )
    group by all
),

later_calls as (
    select
        *,
        coalesce(unlogged_tokens, 0) as unlogged,
        (input_tokens - unlogged) / nullif(input_chars, 0) as tokens_per_char,
        coalesce(list_sum([block.chars for block in composition if block.kind in ('system', 'tool_definition')]), 0) as head_chars
    from {{ ref('llm_calls') }}
    semi join (from turns where turn > 1) using (trace_id)
    left join sent_before using (trace_id, call_number)
    where input_chars is not null
),

histories as (
    -- Earlier turns are what a stage's first call was sent again, less its tools and system prompt. Its later calls carry
    -- them too, until one has a shorter input. In the cache, they come straight after the system prompt.
    select
        *,
        if(
            min(input_tokens) over in_stage < first(input_tokens) over in_stage,
            0,
            first(greatest(0, coalesce(chars, 0) - head_chars) * tokens_per_char) over in_stage
        ) as history_tokens,
        coalesce(cache_read_tokens, 0) as read_tokens,
        least(history_tokens, greatest(0, read_tokens - unlogged - head_chars * tokens_per_char)) as read_history_tokens,
        cache_read_cost_usd * read_history_tokens / greatest(read_tokens, 1)
            + (input_cost_usd + cache_write_cost_usd) * least(1, (history_tokens - read_history_tokens) / greatest(input_tokens - read_tokens, 1))
            as history_cost_usd
    from later_calls
    window in_stage as (partition by trace_id, stage order by call_number)
),

carried as (
    select
        trace_id,
        sum(chars) as carried_chars,
        sum(round((input_tokens - unlogged) * (chars / input_chars)) + if(has_inherited, unlogged, 0))::bigint as carried_tokens,
        round(max(history_tokens))::bigint as history_tokens,
        {{ total('history_cost_usd') }} as history_cost_usd
    from histories
    group by trace_id
)

select
    trace_id,
    conversation_key,
    turn,
    coalesce(carried_chars, 0) as carried_chars,
    coalesce(carried_tokens, 0) as carried_tokens,
    if(turn = 1, 0, history_tokens) as history_tokens,
    if(turn = 1, 0, history_cost_usd) as history_cost_usd
from turns
left join carried using (trace_id)
order by conversation_key, turn
