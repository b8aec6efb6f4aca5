-- One row per first attempt at CrewAI's reasoning. Later attempts refine the plan before any of it has run.
{{ config(materialized='ephemeral') }}

select trace_id, span_key, 6 as precedence, {{ numbered_lines('plan_text') }} as steps
from {{ ref('stg_spans') }}
where plan_text is not null and coalesce(rare['plan_attempt'], '1') = '1' and len(steps) > 0
