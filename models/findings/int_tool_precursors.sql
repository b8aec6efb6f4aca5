-- One row per design and tool whose failures depend on whether one other tool was called before it.
-- Only a run's first call of the tool counts, since its later calls tend to go the same way.
{{ config(materialized='ephemeral') }}
{%- set design = 'workload, experiment, design' %}

with firsts as (
    select {{ design }}, trace_id, tool, min(tool_number) as tool_number, arg_min(is_error, tool_number) as is_error
    from {{ ref('int_tool_rows') }}
    inner join (select trace_id, {{ design }} from {{ ref('windowed_runs') }}) using (trace_id)
    where not is_handoff and not is_declined
    group by {{ design }}, trace_id, tool
),

failing as (
    select {{ design }}, tool, count(*) as runs, count(*) filter (is_error) as errors
    from firsts
    group by all
    having errors >= {{ var('finding_min_count') }}
),

pairs as (
    select own.workload, own.experiment, own.design, own.tool, earlier.tool as earlier_tool,
        count(*) as runs_after, count(*) filter (own.is_error) as errors_after
    from (from firsts semi join failing using ({{ design }}, tool)) as own
    inner join firsts as earlier on own.trace_id = earlier.trace_id and earlier.tool_number < own.tool_number
    group by all
),

compared as (
    select
        *,
        runs - runs_after as runs_without,
        errors - errors_after as errors_without,
        errors_after / runs_after - errors_without / runs_without as gap,
        abs(gap) / sqrt(errors / runs * (1 - errors / runs) * (1 / runs_after + 1 / runs_without)) as z,
        count(*) over (partition by {{ design }}, tool) as tests
    from pairs
    inner join failing using ({{ design }}, tool)
    where least(runs_after, runs - runs_after) >= {{ var('finding_min_count') }} and errors < runs
)

select {{ design }}, tool, earlier_tool, gap > 0 as fails_after, runs_after, errors_after, runs_without, errors_without
from compared
where abs(gap) >= {{ var('finding_precursor_gap') }} and {{ normal_tails('z') }} * tests <= {{ var('finding_precursor_false_rate') }}
qualify row_number() over (partition by {{ design }}, tool order by z desc, earlier_tool) = 1
