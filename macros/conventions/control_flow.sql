{#- Frameworks raise exceptions to stop for a person (`pause`) or to move to another node (`jump`). Neither is a failure.
    Some emitters give only the message. -#}
{% macro control_flow(error_type, message) -%}
    case
        when coalesce({{ error_type }}, {{ message }}) is null then null
        when regexp_matches({{ error_type }}, '\b(GraphInterrupt|NodeInterrupt|ApprovalRequired|CallDeferred|HumanFeedbackPending)$')
            or regexp_matches({{ message }}, '^([\w.]*(Graph|Node)Interrupt\b|[(\[]Interrupt\()') then 'pause'
        when regexp_matches({{ error_type }}, '\bParentCommand$')
            or regexp_matches({{ message }}, '^(Parent)?Command\(') then 'jump'
    end
{%- endmacro %}
