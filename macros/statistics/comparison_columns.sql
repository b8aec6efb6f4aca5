{#- The columns of int_comparisons that every mart of comparisons shows. -#}
{% macro comparison_columns() -%}
    metric, tasks, baseline_value, design_value, difference, ci_low, ci_high, verdict, detectable_difference, worst_loss,
    tasks_needed, unmeasured_tasks, p_value
{%- endmacro %}
