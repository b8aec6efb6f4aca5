-- One row per workload and tool that some run shows to give another answer to the same arguments. It seldom changes.
{{ config(materialized='table') }}

select distinct workload, tool
from {{ ref('int_tool_rows') }}
inner join {{ ref('windowed_runs') }} using (trace_id)
where has_several_answers
order by workload, tool
