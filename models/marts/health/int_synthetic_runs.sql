-- One row: how many of the runs counted say that they are made up, as the demo's do.
{{ config(materialized='table') }}

select count(*) filter (attributes['synthetic'] = 'true') as runs
from {{ ref('windowed_runs') }}
