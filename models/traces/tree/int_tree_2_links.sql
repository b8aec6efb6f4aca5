-- One row per span, with its place among its parent and its children.
{{ config(materialized='ephemeral') }}

with spans as not materialized (
    select
        trace_id,
        span_id,
        span_key,
        parent_span_key,
        name,
        start_ns,
        end_ns,
        is_entry,
        span_key in (select span_key from {{ ref('int_tree_1_judges') }}) as is_judge
    from {{ ref('stg_spans') }}
),

roots as (
    -- The caller's span is often in another system. Then a trace's only top span is its root, if requests enter there.
    select
        trace_id,
        arg_min(span_key, (parent_span_key is not null, is_judge, start_ns, span_id)) as root_span_key,
        arg_min(name, (parent_span_key is not null, is_judge, start_ns, span_id)) as root_name
    from spans
    where parent_span_key is null or parent_span_key not in (select span_key from spans)
    group by trace_id
    having bool_or(parent_span_key is null) or (count(*) filter (not is_judge) = 1 and bool_or(is_entry and not is_judge))
),

families as (
    select
        parent_span_key as span_key,
        arg_max(spans.span_key, (end_ns, start_ns, span_id)) filter (not is_judge) as last_child_span_key
    from spans
    where parent_span_key is not null
    group by parent_span_key
),

placed as (
    select
        spans.trace_id,
        span_key,
        is_judge,
        root_name,
        coalesce(span_key = root_span_key, false) as is_root,
        if(is_root, null, parent_span_key) as stated_parent_span_key,
        last_child_span_key
    from spans
    left join families using (span_key)
    left join roots using (trace_id)
)

select
    spans.trace_id,
    spans.span_key,
    parents.span_key as parent_span_key,
    spans.is_root,
    spans.root_name,
    spans.is_judge,
    spans.stated_parent_span_key is not null and parents.span_key is null as is_orphan,
    coalesce(spans.span_key = parents.last_child_span_key, false) as is_last_child,
    -- A branch is a child of the root that has children. A span whose parent never came stands in for one.
    spans.stated_parent_span_key is not null and parents.stated_parent_span_key is null
        and spans.last_child_span_key is not null as is_branch
from placed as spans
left join placed as parents on spans.stated_parent_span_key = parents.span_key
