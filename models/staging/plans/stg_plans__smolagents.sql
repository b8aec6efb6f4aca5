-- One row per smolagents planning call, which is known by stopping at <end_plan>.
{{ config(materialized='ephemeral') }}

select
    trace_id,
    span_key,
    4 as precedence,
    -- The survey of facts before the plan has numbered lines too.
    {{ numbered_lines("regexp_extract(reply, '(?s)#+ 2\\. Plan(.*)', 1)") }} as steps,
    -- An agent is asked this only as it starts, which tells agents apart when they have no spans.
    contains(span_input, 'analyzing a situation to derive facts') as is_opening
from {{ ref('stg_replies') }}
inner join {{ ref('stg_spans') }} using (trace_id, span_key)
-- In a CASE, or DuckDB would search the input of every span before the join.
where case when contains(reply, '2. Plan') then
    regexp_matches(concat(rare['stop_sequences'], request_parameters, span_input), '^\["<end_plan>|"stop\w*":\s*\[\s*"<end_plan>')
    and len(steps) > 0
end
