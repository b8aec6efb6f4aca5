{#- How many characters are the same in the first block that each of some calls changed.
    `changes` has trace_id, call_number and change. `has_texts` says whether the texts that it names were found. -#}
{% macro changed_offsets(changes, places, spans) -%}
with wanted as (
    select place.trace_id, place.digest from (select unnest([change.text, change.earlier_text]) as place from {{ changes }})
),

-- Both sides are cut down before they are joined, or DuckDB would read every prompt in the store to find these few.
-- It skips rows only by a list that is not empty, so '' and -1 are added, which match nothing.
own_places as materialized (
    from {{ places }} where trace_id in (select trace_id from wanted union all select '')
),

wanted_places as materialized (
    from own_places semi join wanted using (trace_id, digest)
),

own_spans as materialized (
    from {{ spans }}
    where load_id in (select load_id from wanted_places union all select -1)
        and span_id in (select span_id from wanted_places union all select '')
),

characters as (
    select trace_id, digest, string_split(text, '') as characters from ({{ texts_at('wanted_places', 'own_spans') }})
)

select
    changes.trace_id,
    call_number,
    list_position(
        list_transform(list_zip(now.characters, was.characters), lambda pair: pair[1] is distinct from pair[2]), true
    ) - 1 as changed_offset,
    (now.digest is not null or change.text.digest is null) and was.digest is not null as has_texts
from {{ changes }} as changes
left join characters as now on change.text.trace_id = now.trace_id and change.text.digest = now.digest
left join characters as was on change.earlier_text.trace_id = was.trace_id and change.earlier_text.digest = was.digest
{%- endmacro %}
