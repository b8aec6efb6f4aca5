{#- Marks each example's three costliest model calls. Those of a model or stage that the finding names go first. -#}
{% macro mark_costly_calls() -%}
    select example, span_id, format('{:.0f}% of the cost', 100 * calls.cost_usd / sum(calls.cost_usd) over (partition by example)) as note
    from examples
    inner join llm_calls as calls using (trace_id)
    where calls.cost_usd > 0
    qualify row_number() over (partition by example order by (subject in (model, stage)) is true desc, calls.cost_usd desc, span_id) <= 3
{%- endmacro %}
