{#- For each trace in `matches`, the facts that its labels set. The later label wins. -#}
{% macro label_facts(matches) -%}
    select trace_id, map_from_entries(list((key, value) order by key)) as facts
    from (
        select matches.trace_id, fact.key, arg_max(fact.value, label_number) as value
        from {{ matches }} as matches
        inner join (select label_number, unnest(facts) as fact from {{ ref('stg_labels') }}) using (label_number)
        group by matches.trace_id, fact.key
    )
    group by trace_id
{%- endmacro %}
