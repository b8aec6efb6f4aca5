models:
  - name: int_tool_precursors
    description: One row per design and tool whose failures depend on whether one other tool was called before it.

unit_tests:
  - name: the_step_that_was_skipped_is_named
    description: A refund fails in the 20 runs that did not verify first. Half of all runs read the policy, which changes nothing.
    model: int_tool_precursors
    given:
      - input: ref('windowed_runs')
        format: sql
        rows: select 'w' as workload, 'e' as experiment, 'd' as design, n::varchar as trace_id from range(60) as runs (n)
      - input: ref('int_tool_rows')
        format: sql
        rows: |
          select n::varchar as trace_id, tool, tool_number, tool = 'refund' and n % 3 = 0 as is_error, false as is_handoff, false as is_declined
          from range(60) as runs (n), (values ('verify', 1), ('policy', 2), ('refund', 3)) as tools (tool, tool_number)
          where case tool when 'verify' then n % 3 > 0 when 'policy' then n % 2 = 0 else true end
    expect:
      rows: [{tool: refund, earlier_tool: verify, fails_after: false, runs_without: 20, errors_without: 20, errors_after: 0}]
