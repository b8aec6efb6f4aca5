-- One row per tool call or hand-off: each that has a span, each that the provider ran and, in a run with no tool spans,
-- each whose result was sent to a model.
-- A repeat goes by the exact text of the arguments, so that anyone can check it. Calls that differ only in their JSON's
-- spaces are missed: 5 of 31 in one public corpus.
{{ config(materialized='ephemeral') }}

with spans as (
    select * from {{ ref('int_tools_1_spans') }}
),

in_messages as (
    select * from {{ ref('int_tools_2_messages') }}
),

found as (
    select
        spans.* replace (
            coalesce(spans.arguments, in_messages.arguments) as arguments,
            coalesce(spans.result, in_messages.result) as result,
            spans.is_error or coalesce(in_messages.is_error, false) as is_error
        )
    from spans
    left join in_messages using (trace_id, tool_call_id, own_id_use)
    union all by name
    select
        trace_id,
        stage,
        coalesce(tool, '(unnamed)') as tool,
        {{ tool_role('tool', 'listed.role', 'arguments') }} as role,
        time_ns as start_ns,
        time_ns as end_ns,
        tool_call_id,
        arguments,
        result,
        is_error
    from in_messages
    left join {{ listed_roles('tool') }} as listed on listed.word = lower(tool)
    where if(
        is_provider_run,
        not exists (from spans where spans.trace_id = in_messages.trace_id and spans.tool = in_messages.tool),
        has_run and trace_id not in (select trace_id from spans)
    )
),

-- DuckDB plans a column's whole expression again wherever the same SELECT names it, so each step has its own.
screened as (
    select
        *,
        {{ is_declined_result('result') }} or {{ is_declined_result('stated_error') }} as is_declined
    from found
    where role in ('tool', 'handoff')
),

judged as (
    select *, not is_declined and (is_error or {{ is_error_result('result') }}) as has_failed from screened
),

answered as (
    select
        *,
        case when has_failed then coalesce(stated_error, result) end as error,
        coalesce(result, if(is_declined, stated_error, error)) as answer
    from judged
),

numbered as (
    select
        *,
        row_number() over (
            partition by trace_id order by start_ns, span_id, tool_call_id, tool, arguments, result
        )::integer as tool_number,
        -- With either side not captured, nothing shows whether two calls were the same. Some write {} for both.
        case when not {{ is_withheld('arguments') }} and not {{ is_withheld('answer') }} and (arguments, answer) != ('{}', '{}')
            then hash(tool, arguments, answer)
        end as exchange
    from answered
)

select
    trace_id,
    tool_number,
    span_id,
    stage,
    tool,
    role = 'handoff' as is_handoff,
    start_ns,
    end_ns,
    tool_call_id,
    arguments,
    result,
    has_failed as is_error,
    is_declined,
    error,
    tool_number - lag(tool_number) over (partition by trace_id, exchange order by tool_number) > 1 as follows_other_call,
    min(exchange) filter (not is_declined) over same_question != max(exchange) filter (not is_declined) over same_question
        as has_several_answers,
    case
        when exchange is null then null
        when tool_number = min(tool_number) over (partition by trace_id, exchange) then false
        when not {{ holds_mask('arguments') }} and not {{ holds_mask('answer') }} then true
    end as is_repeat
from numbered
window same_question as (partition by trace_id, tool, hash(arguments))
