{#- For a finding's `beside`: for each example, named `own`, the first by `order` of the `other` runs of its task that
    meet `condition`. By default those are the runs of the other design in the finding. -#}
{% macro run_on_same_task(order, condition='other.design in (examples.design, baseline) and other.design != own.design') -%}
    select example, other.trace_id
    from examples
    inner join runs as own using (trace_id)
    inner join runs as other on own.workload = other.workload and own.experiment = other.experiment and own.task_id = other.task_id
    where {{ condition }}
    qualify row_number() over (partition by example order by {{ order }}, other.trace_id) = 1
{%- endmacro %}
