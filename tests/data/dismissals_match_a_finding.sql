-- A [[dismiss]] in spanhouse.toml matches no finding, present or past. Check its names against `spanhouse findings`, or delete it.
{{ config(severity='warn') }}

select null::varchar as reason where false
{%- for entry in settings.dismissals %}
union all
select {{ entry.reason | literal }}
where not exists (
    from {{ ref('int_findings') }}
    where true
    {%- for name in ['id', 'kind', 'workload', 'design', 'subject'] if name in entry %} and {{ name }} = {{ entry[name] | literal }}{% endfor %}
)
{%- endfor %}
