{#- Tells a run's conversation from all others. An evaluation may reuse its ids in each design and trial, and a
    run that states its trial is part of one, named or not. -#}
{% macro conversation_key() -%}
    case when conversation_id is not null then
        hash(workload, experiment, conversation_id, if(experiment = 'production' and trial is null, null, (design, trial)))
    end
{%- endmacro %}
