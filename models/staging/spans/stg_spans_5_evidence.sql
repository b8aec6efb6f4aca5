-- One row per call that evidence shows or adds to, with the fields that its convention did not give.
{{ config(materialized='ephemeral') }}

with searched as (
    select * from {{ ref('stg_spans_3_searched') }}
),

calls as (
    select calls.*, roles.* exclude (trace_id, span_key, parent_span_key)
    from {{ ref('stg_spans_4_calls') }} as calls
    inner join {{ ref('stg_spans_2_roles') }} as roles using (span_key)
),

lenders as (
    -- A span around calls may name their model. Around just one answered call, it may hold its request, reply or usage.
    select
        span_key,
        parent_span_key,
        not has_error_status and count(*) filter (not has_error_status) over (partition by parent_span_key) = 1 as is_only_call
    from calls
    where parent_span_key not in (select span_key from calls)
),

gathered as (
    select
        calls.*,
        [
            entry for entry in map_entries(parents.found) if case
                when entry.key = 'request_model' then not names_model
                when not is_only_call then false
                when entry.key = 'output_messages' then not is_marked or has_input
                when entry.key in ('input_messages', 'system_instructions', 'tool_definitions') then not is_marked
                else not has_counts and own.found['input_tokens'] is null
            end
        ] as lent,
        map_concat(map_from_entries(lent), own.found) as evidence,
        -- Counts that differ from the span's own are of something else, such as a whole session.
        evidence['output_tokens']::bigint is not distinct from output_tokens or not has_counts as is_same_usage,
        -- Where the convention did not even give the usage, what the span was given and returned is read here too.
        not is_marked or (not has_counts and not has_spread_messages and evidence['input_tokens'] is not null) as is_read_whole
    from calls
    left join searched as own on calls.span_key = own.span_key
    left join lenders on calls.span_key = lenders.span_key
    left join searched as parents on lenders.parent_span_key = parents.span_key
    where coalesce(own.span_key, parents.span_key) is not null
)

select
    trace_id,
    span_key,
    -- An agent that gives only its usage gives a total, over calls that have no spans.
    not is_marked and stated_role is distinct from 'agent' as is_call,
    map_from_entries([
        entry for entry in map_entries(evidence) if case
            when entry.key = 'output_messages' then is_read_whole or not has_output
            when entry.key in ('input_messages', 'system_instructions', 'tool_definitions') then is_read_whole or not has_input
            when entry.key = 'excludes_cache' then not has_counts
            when entry.key = 'response_model' then not (has_counts and names_model)
            when entry.key = 'finish_reason' then true
            else is_same_usage
        end
    ]) as found
from gathered
