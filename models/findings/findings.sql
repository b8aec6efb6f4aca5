-- One row per thing that is wrong now, most pressing first.
{{ config(materialized='table', tags=['announced']) }}

select * exclude (saved_usd, is_present, trace_ids, for_report)
from {{ ref('int_findings') }}
where is_present
order by rank
