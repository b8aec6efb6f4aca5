-- One row per span, with its place among its parent and its children.
{{ config(materialized='ephemeral') }}

with spans as (
    select trace_id, span_id, span_key, parent_span_key, name, start_ns, end_ns from {{ ref('stg_spans') }}
),

families as (
    select parent_span_key as span_key, arg_max(spans.span_key, (end_ns, start_ns, span_id)) as last_child_span_key
    from spans
    where parent_span_key is not null
    group by parent_span_key
),

roots as (
    select
        trace_id,
        arg_min(span_key, (start_ns, span_id)) as root_span_key,
        arg_min(name, (start_ns, span_id)) as root_name
    from spans
    where parent_span_key is null
    group by trace_id
),

with_children as (
    select spans.*, last_child_span_key from spans left join families using (span_key)
)

select
    spans.trace_id,
    spans.span_key,
    parents.span_key as parent_span_key,
    coalesce(spans.span_key = roots.root_span_key, false) as is_root,
    roots.root_name,
    spans.parent_span_key is not null and parents.span_key is null as is_orphan,
    coalesce(spans.span_key = parents.last_child_span_key, false) as is_last_child,
    -- A branch is a child of the root that has children. A span whose parent never came stands in for one.
    spans.parent_span_key is not null and parents.parent_span_key is null
        and spans.last_child_span_key is not null as is_branch
from with_children as spans
left join with_children as parents on spans.parent_span_key = parents.span_key
left join roots on spans.trace_id = roots.trace_id
