-- One row per finding that was fixed, is dismissed or has ended, latest first.
{{ config(materialized='table', tags=['announced']) }}

select * exclude (is_present, trace_ids, for_report)
from {{ ref('int_findings') }}
where not is_present
order by rank
