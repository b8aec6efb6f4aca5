{#- The rows of `int_production_days` whose runs have their scores and labels. Those come late, and a day that has far
    fewer than usual would look like a fix. -#}
{% macro judged_days() -%}
    (
        from {{ ref('int_production_days') }}
        window whole as (partition by workload, design)
        qualify judged_runs / runs > 0.5 * sum(judged_runs) over whole / sum(runs) over whole
    )
{%- endmacro %}
