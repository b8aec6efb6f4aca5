-- One row per span, with its stage, its agent and its place in the trace.
{{ config(materialized='ephemeral') }}

select
    marks.trace_id,
    span_key,
    marks.is_root,
    marks.is_orphan or walk.span_key is null as is_orphan,
    coalesce(
        walk.named_stage, marks.named_stage, walk.graph_stage, walk.agent_stage, walk.function_id, walk.branch, marks.root_name
    ) as stage,
    walk.span_key is not null and walk.is_off_last_chain is null as is_on_last_chain,
    coalesce(walk.is_judge, false) as is_judge,
    walk.agent_span_key_above as agent_span_key
from {{ ref('int_tree_3_marks') }} as marks
left join {{ ref('int_tree_4_walk') }} as walk using (span_key)
