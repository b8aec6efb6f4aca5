-- One row per trace, saying how its spans show that it ended. A judge's errors are not the run's.
{{ config(materialized='ephemeral') }}

with spans as (
    select spans.trace_id, span_key, span_id, start_ns, end_ns, is_error, error_type, role, tool, is_graph_node,
        tree.stage, is_root, is_on_last_chain
    from {{ ref('stg_spans') }} as spans
    inner join {{ ref('int_span_tree') }} as tree using (span_key)
    where not is_judge
),

errors as (
    select *
    from spans
    -- A judge's crash passes up through the spans around it.
    anti join {{ ref('int_tree_1_judges') }} as judges
        on spans.trace_id = judges.trace_id and judges.is_error and spans.role is distinct from 'llm'
        and spans.start_ns < judges.start_ns and spans.end_ns >= judges.end_ns
    where spans.is_error
),

endings as (
    select
        trace_id,
        bool_or(is_on_last_chain) as ended_in_error,
        arg_max(stage, (is_on_last_chain, start_ns, span_id)) as error_stage,
        arg_max(error_type, (start_ns, span_id)) filter (is_on_last_chain) as error_type
    from errors
    group by trace_id
),

pauses as (
    -- A run that went on within the same trace is no longer waiting.
    select distinct trace_id
    from {{ ref('stg_pauses') }} as pauses
    anti join spans as later
        on pauses.trace_id = later.trace_id and later.start_ns >= pauses.end_ns and later.span_key != pauses.span_key
        and (later.role = 'llm' or later.is_graph_node or later.tool = pauses.tool)
)

select
    trace_id,
    case
        when pauses.trace_id is not null then 'paused'
        when has_root then if(ended_in_error, 'failed', 'completed')
    end as inferred_outcome,
    has_root,
    error_stage,
    error_type
from (select trace_id, bool_or(is_root) as has_root from {{ ref('int_span_tree') }} group by trace_id)
left join endings using (trace_id)
left join pauses using (trace_id)
