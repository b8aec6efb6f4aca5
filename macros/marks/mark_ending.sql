{#- Marks the span on which each example ended: the error that is its cause of failure, or else its last model call. -#}
{% macro mark_ending() -%}
    select
        example,
        span_id,
        case
            when is_cause then 'the run failed here'
            else concat(
                if(step = 'model', 'last reply; ', ''),
                case
                    when score is not null then format('the run scored {:.0f} of 100', 100 * score)
                    when succeeded then 'the run succeeded'
                    else 'the run did not succeed'
                end
            )
        end as note
    from (
        select
            example, span_id, step, score, succeeded, endings.start_ns, name = failure_cause as is_named,
            coalesce(is_error and not succeeded and case
                when failure_cause_kind = 'tool' then name = failure_cause
                else outcome is distinct from 'completed' and failure_cause_kind is distinct from 'class' and step != 'tool'
            end, false) as is_cause
        from (
            select example, trace_id, span_id, step, name, is_error, start_ns from {{ example_steps() }}
            union all
            select example, trace_id, span_id, 'span', error_type, is_error, start_ns
            from examples
            inner join spans using (trace_id)
            where tool is null
        ) as endings
        inner join runs using (trace_id)
    )
    qualify row_number() over (
        partition by example order by is_cause desc, (is_cause and is_named) is true desc, step = 'model' desc, start_ns desc, span_id
    ) = 1
{%- endmacro %}
