{#- Marks each example's longest call, and any other that takes a fifth of the run. If most of the run is spent outside
    its calls, that is said on its first span. -#}
{% macro mark_long_steps() -%}
    select example, span_id, format('{:.0f}% of the time', 100 * seconds / wall_seconds) as note
    from {{ example_steps() }}
    inner join runs using (trace_id)
    where seconds > 0 and wall_seconds > 0
    qualify row_number() over (partition by example order by seconds desc, span_id) = 1 or seconds >= wall_seconds / 5
    union all
    select example, span_id, format('{:.0f}% of the time is in the queue or between calls', 100 * idle_share)
    from examples
    inner join (
        select trace_id, (coalesce(queue_seconds, 0) + coordination_seconds) / nullif(wall_seconds, 0) as idle_share
        from runs
    ) using (trace_id)
    inner join spans using (trace_id)
    where idle_share >= 0.5
    qualify row_number() over (partition by example order by parent_span_id is null desc, start_ns, end_ns desc, span_id) = 1
{%- endmacro %}
