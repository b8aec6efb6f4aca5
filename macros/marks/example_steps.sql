{#- For a finding's `shown_by`: one row per example and model call or tool call. A tool call that is known only from
    the messages has no span, and takes that of the model call that asked for it. -#}
{% macro example_steps() -%}
    (
        select examples.*, span_id, 'model' as step, model as name, stage, is_error, duration_ms / 1000 as seconds, start_ns,
            null as tool_number
        from examples
        inner join llm_calls using (trace_id)
        union all
        select examples.*, coalesce(tools.span_id, asker.span_id), 'tool', tool, tools.stage, tools.is_error, duration_ns / 1e9,
            coalesce(tools.start_ns, asker.start_ns), tool_number
        from examples
        inner join int_tool_rows as tools using (trace_id)
        left join llm_calls as asker using (trace_id, call_number)
    )
{%- endmacro %}
