-- One row per call that stores only what is new, with the measures of its whole input.
-- Each is a running total along its history, so no history is ever written out.
{{ config(materialized='table') }}

with blocks as (
    select * from {{ ref('int_history_blocks') }}
),

calls as (
    select
        history_key,
        place,
        last_place,
        call_trace_id as trace_id,
        span_id,
        opens_thread,
        bool_or(is_error) as is_error,
        sum(chars - new_chars) as own_duplicated_chars,
        sum(cross_stage_chars) as own_cross_stage_chars,
        bool_and(new_chars is not null or chars is null) as was_compared
    from blocks
    group by all
),

changes as (
    -- A block comes into the totals at the call that added it, and goes out after the last call that was sent it.
    select history_key, kind, tool, step.place, step.sign, chars, position, digest, is_readable, is_masked, follows_gap
    from (select *, unnest([{place: place, sign: 1}, {place: last_place + 1, sign: -1}]) as step from blocks)
    union all by name
    -- Every call needs the total of every kind of block in its history.
    select history_key, kind, tool, place, 0 as sign
    from calls
    inner join (select distinct history_key, kind, tool from blocks) using (history_key)
),

parts as (
    select
        history_key,
        place,
        kind,
        tool,
        {%- for name, amount in {
            'blocks': '(kind is not null)::integer',
            'chars': 'chars',
            'unreadable': '(not is_readable)::integer',
            'masked': 'is_masked::integer',
            'gaps': 'follows_gap::integer',
            'digest': 'hash(position, kind, digest)::hugeint'
        }.items() %}
        sum(sum(sign * {{ amount }})) over so_far as {{ name }},
        {%- endfor %}
    from changes
    group by history_key, place, kind, tool
    window so_far as (partition by history_key, kind, tool order by place)
),

inputs as (
    select
        history_key,
        place,
        sum(blocks)::integer as blocks,
        sum(parts.chars)::bigint as chars,
        sum(masked) > 0 as is_masked,
        sum(digest) as digest,
        list_sort(list({kind: kind, tool: tool, chars: parts.chars::integer}) filter (parts.blocks > 0)) as composition,
        case
            when sum(parts.blocks) = 0 then 'not captured'
            when sum(gaps) > 0 then 'history erased'
            when sum(unreadable) > 0 or sum(parts.chars) = 0 then 'withheld or not text'
        end as unmeasured_reason
    from parts
    group by history_key, place
),

measured as (
    select
        trace_id,
        span_id,
        call_number,
        inputs.* exclude (unmeasured_reason),
        last_place,
        start_ns,
        end_ns,
        model,
        coalesce(inputs.unmeasured_reason, if(was_compared, null, 'too large')) as reason,
        if(history.unlogged_tokens > input_tokens, input_tokens, history.unlogged_tokens) as unlogged_tokens,
        opens_thread,
        -- All that the call before it in this run was sent is sent again.
        own_duplicated_chars + coalesce(lag(inputs.chars) over in_thread, 0) as duplicated,
        sum(own_cross_stage_chars + history.newly_shared_chars) over in_thread as cross_stage
    from calls
    inner join inputs using (history_key, place)
    inner join {{ ref('int_calls') }} using (trace_id, span_id)
    where not calls.is_error
    window in_thread as (partition by trace_id, history.thread order by place)
)

select
    trace_id,
    span_id,
    call_number,
    history_key,
    place,
    last_place,
    blocks,
    is_masked,
    opens_thread,
    reason as unmeasured_reason,
    if(reason is null, chars, null) as input_chars,
    if(reason is null, duplicated, null)::bigint as duplicated_chars,
    if(reason is null, cross_stage, null)::bigint as cross_stage_chars,
    case when reason is null then unlogged_tokens end as unlogged_tokens,
    case when reason is null then composition end as composition,
    case when reason is null then {{ is_repeated_request('span_id') }} end as is_repeat
from measured
order by history_key, place
