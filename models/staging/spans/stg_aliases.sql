-- One row per attribute key and the field that it supplies. The lowest priority is tried first.
{{ config(materialized='ephemeral', check_per_trace=false) }}
{%- set span_fields = seed_rows('span_fields') | map(attribute='field') | list %}

select
    field,
    key,
    coalesce(priority::integer, 0) as priority,
    coalesce(is_apart::boolean, false) as is_apart
from {{ ref('attribute_aliases') }}
union all select 'run.factor', 'run.factor.*', 1, false
{%- for row in seed_rows('run_facts') %}
union all select 'run.{{ row.fact }}', 'run.{{ row.fact }}', 1, false
{%- endfor %}
{#- The keys in spanhouse.toml come before all others, in the order that they are listed. #}
{%- for name, keys in settings.attributes.items() %}
{%- for key in keys %}
union all select {{ (name if name in span_fields else 'run.' ~ name) | literal }}, {{ key | literal }}, {{ loop.index - 1000 }}, false
{%- endfor %}
{%- endfor %}
{%- for plan in settings.plans if 'attribute' in plan %}
union all select 'plan_text', {{ plan.attribute | literal }}, {{ loop.index - 1000 }}, false
{%- endfor %}
