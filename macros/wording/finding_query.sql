{#- The text of a query for a finding's rows of a mart. `findings` fills in the $placeholders. -#}
{% macro finding_query(mart, columns, condition='design = $design') -%}
    {{ (
        'select ' ~ columns ~ '\nfrom ' ~ mart ~ '\nwhere workload = $workload and experiment = $experiment\n    and ' ~ condition
    ) | literal }}
{%- endmacro %}
