-- One row per trace, with its root's short attributes over its resource's. With no root, the first span's resource.
-- What a resource says does not depend on the trace, so each is read once.
{{ config(materialized='ephemeral', check_per_trace=false) }}

{%- macro short(attributes) -%}
    map_from_entries([entry for entry in map_entries({{ attributes }}) if strlen(entry.value) <= 256 and entry.value != {{ text_marker() }}])
{%- endmacro %}

with tops as (
    select spans.trace_id, resource, case when is_root then attributes end as attributes
    from {{ ref('stg_spans') }} as spans
    inner join {{ ref('int_span_tree') }} using (span_key)
    where is_root or is_orphan
    qualify row_number() over (partition by spans.trace_id order by is_root desc, start_ns, span_id) = 1
),

resources as (
    select resource, {{ short('parsed') }} as attributes
    from (select resource, try(from_json(resource, '"map(varchar, varchar)"')) as parsed from (select distinct resource from tops))
)

select trace_id, map_concat(resources.attributes, {{ short('tops.attributes') }}) as attributes
from tops
left join resources using (resource)
