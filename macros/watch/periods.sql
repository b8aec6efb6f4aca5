{#- How a finding with daily counts looks at its own period, once its rate has changed. `subject` is given only if its
    counts are by subject. All three need the columns workload, experiment and design. -#}

{#- Whether it is, or was, over its threshold in some period, whatever the whole history says. -#}
{% macro has_period(kind, subject="''") -%}
    ({{ finding_id(kind | literal, subject) }} in (select id from {{ ref('int_periods') }} where has_changed))
{%- endmacro %}

{#- Gives each row the columns period_start and period_end, which are NULL if the rate has not changed. -#}
{% macro join_period(kind, subject="''") -%}
    left join (
        select workload as period_workload, 'production' as period_experiment, design as period_design,
            coalesce(subject, '') as period_subject, since as period_start, until as period_end
        from {{ ref('int_periods') }}
        where kind = {{ kind | literal }} and has_changed
    ) as period
        on period_workload = workload and period_experiment = experiment and period_design = design
        and period_subject = coalesce({{ subject }}, '')
{%- endmacro %}

{#- After `join_period`, whether a run is one of those that the finding is about. -#}
{% macro is_in_period() -%}
    (period_start is null or {{ day_of_run() }} between period_start and period_end)
{%- endmacro %}
