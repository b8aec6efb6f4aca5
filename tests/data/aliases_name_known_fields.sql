-- Nothing would read an alias of an unknown field, and its attribute would be ignored without a sign.
{%- set facts = seed_rows('run_facts') | map(attribute='fact') | list %}

select field, key
from {{ ref('attribute_aliases') }}
where not coalesce(
    field in {{ seed_rows('span_fields') | map(attribute='field') | list | literal }}
        or (starts_with(field, 'run.') and split_part(field, '.', 2) in {{ (facts + ['factor']) | literal }}),
    false
)
