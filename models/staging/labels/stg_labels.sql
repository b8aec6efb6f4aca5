-- One row per row of a label file, numbered so that the later label has the higher number.
{{ config(materialized='table') }}
{%- set facts = seed_rows('run_facts') | map(attribute='fact') | list %}
{%- set keys = seed_rows('run_facts') | selectattr('names_run', '==', 'true') | map(attribute='fact') | list %}

select
    row_number() over (order by coalesce(labelled_at, loaded_by), load_id, position) as label_number,
    load_id,
    position,
    cells,
    cells['trace_id'] as trace_id,
    {%- for column in keys + ['labeller', 'flag_id', 'verdict', 'kind'] %}
    cells['{{ column }}'] as {{ column }},
    {%- endfor %}
    -- Beside a trace id, a task or a design is a fact to set. Without one, it is what names the run.
    [
        entry for entry in map_entries(cells)
        if (entry.key in {{ facts | literal }} or starts_with(entry.key, 'factor.'))
            and (cells['trace_id'] is not null or entry.key not in {{ keys | literal }})
    ] as facts,
    [entry for entry in map_entries(cells) if entry.key != 'score' and {{ is_configured_score('entry.key') }}] as ratings
-- A later load is never earlier, though its clock may say so after waiting for the lock.
from (select *, max(loaded_at) over (order by load_id) as loaded_by from {{ source('raw', 'labels') }})
