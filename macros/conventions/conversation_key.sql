{#- Tells a run's conversation from all others. An evaluation may reuse its ids in each design and trial. -#}
{% macro conversation_key() -%}
    case when conversation_id is not null then
        hash(workload, experiment, conversation_id, if(experiment = 'production', null, (design, trial)))
    end
{%- endmacro %}
