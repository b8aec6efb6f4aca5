-- An emitter's own total is not what we count, so its usage may be misread or some of its spans lost.
{{ config(severity='warn') }}

select emitter, problem, count(*) as spans, min(trace_id) as trace_id
from {{ ref('int_usage_disagreements') }}
group by emitter, problem
