-- One row per production run that `window_days` leaves out of the marts.
-- It is stored, so that a build sees which runs have left the window, and makes again only their days.
{{ config(materialized='ephemeral', scope='trace') if var('window_days') is none else config(materialized='table') }}
{#- From the build's clock and not the newest run, which one wrong timestamp could put in 2099. To the hour,
    so that a second build soon after has nothing to redo. #}
{%- set hour = run_started_at.replace(minute=0, second=0, microsecond=0) | literal %}

select trace_id
from {{ ref('runs') }}
{#- With no window, the clock must stay out of the SQL, or every mart would be made whole each night. #}
{%- if var('window_days') is none %}
where false
{%- else %}
where experiment = 'production'
    and (started_at between {{ hour }} - to_seconds({{ var('window_days') * 86400 }}) and {{ hour }} + interval 1 day) is not true
    -- A reader's `--since` or `--until` takes the window's place.
    and getvariable('has_period') is not true
{%- endif %}
