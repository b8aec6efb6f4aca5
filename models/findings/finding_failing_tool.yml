vars:
  - name: finding_tool_error_share
    type: number
    default: 0.1
    max: 1
    description: The share of a tool's calls that must fail to make a finding.
  - name: finding_tool_error_cost_share
    type: number
    default: 0.03
    max: 1
    description: The share of spend that a tool's errors must cost to make a finding, if they harm no run measurably.
  - name: finding_precursor_gap
    type: number
    default: 0.25
    max: 1
    description: How far an earlier tool must move a failing tool's rate of errors to be named.
  - name: finding_precursor_false_rate
    type: number
    default: 0.01
    max: 1
    description: The chance of naming an earlier tool where none matters.

models:
  - name: finding_failing_tool
    description: One row per design and tool that often fails, where its errors harm runs or cost much.
    meta:
      looks_for:
        topic: failing tools
        needs: 1
        what: run with a tool call
        has: "{{ most_in_a_design('count_if(tool_calls > 0)') }}"
      watch:
        threshold: "{{ var('finding_tool_error_share') }}"
        counts: |
          {% set joins %}
              inner join (select trace_id, tool, calls, errors from {{ ref('int_run_tools') }} where calls > 0) using (trace_id)
              inner join (select workload, experiment, design, tool, failure_rate_without_error from {{ ref('tool_usage') }} where errors > 0)
                  using (workload, experiment, design, tool)
              left join (select trace_id, tool, sum(cost_share_usd) as error_usd from {{ ref('int_tool_waste') }} where is_error group by all)
                  using (trace_id, tool)
          {% endset %}
          {% set harm = 'if(errors > 0, (not succeeded)::integer - coalesce(failure_rate_without_error, 0), 0)' %}
          {{ counts_by_run('errors', 'calls', 'tool', 'error_usd', harm, joins) }}
      shown_by:
        look_at: The marked calls to the tool failed. See what the run does next.
        spans: |
          select example, span_id, 'the tool failed' as note from {{ example_steps() }} where step = 'tool' and name = subject and is_error
    columns:
      - name: subject
        description: The tool.
      - name: figure
        description: The share of its calls that fail.
      - name: cost_usd
        description: The cost of the model calls that asked for those.
      - name: risk_runs
        description: The runs that failed after an error from it, beyond those that would have anyway. NULL if that could be chance.

unit_tests:
  - name: a_failing_tool_needs_harm_or_cost
    description: >
      The design spent $100. Three failures in 4 against 1 in 26 is beyond chance, and 2 in 4 against 6 in 26 is not. A sampler kept
      all 20 errors of `favoured` and `sampled`. They are 6% of the one's traffic, and 20% of the other's.
    model: finding_failing_tool
    given:
      - input: ref('int_design_spend')
        rows: [{workload: w, experiment: e, design: d, estimated_spend_usd: 100}]
      - input: ref('tool_usage')
        format: sql
        rows: |
          select
              'w' as workload, 'e' as experiment, 'd' as design, *, 30 as calling_runs, 4 as runs_with_error,
              4 as effective_runs_with_error, 26 as effective_runs_without_error, errors as estimated_errors,
              failed_runs_with_error / 4 as failure_rate_with_error,
              (failed_runs - failed_runs_with_error) / 26 as failure_rate_without_error,
              failed_runs_with_error - 4 * failure_rate_without_error as excess_failed_runs
          from (values
              ('orders', 50, 50, 5, 4, 3, 0), ('few', 10, 10, 4, 4, 3, 9), ('rare', 51, 51, 5, 4, 3, 9),
              ('favoured', 50, 320, 20, 4, 3, 0), ('sampled', 50, 100, 20, 4, 3, 0),
              ('chance', 50, 50, 20, 8, 2, 2.9), ('dear', 50, 50, 20, 8, 2, 3), ('shell', 50, 50, 20, 8, 1, 5)
          ) as tools (tool, calls, estimated_calls, errors, failed_runs, failed_runs_with_error, estimated_error_cost_usd)
    expect:
      rows:
        - headline: "`orders` fails in 5 of its 50 calls, and runs that meet its errors fail more often"
          risk_runs: 3
        - headline: "`sampled` fails in 20 of its 50 calls (20% of calls, allowing for sampling), and runs that meet its errors fail more often"
          risk_runs: 3
        - headline: "`dear` fails in 20 of its 50 calls, though runs that meet its errors do not do measurably worse"
        - headline: "`shell` fails in 20 of its 50 calls, though runs that meet its errors do no worse"

  - name: a_tool_that_never_works_is_set_against_the_other_runs
    model: finding_failing_tool
    given:
      - input: ref('windowed_runs')
        format: sql
        rows: select 'w' as workload, 'e' as experiment, 'd' as design, n::varchar as trace_id, n >= 6 as succeeded from range(26) as runs (n)
      - input: ref('tool_usage')
        format: csv
        rows: |
          workload,experiment,design,tool,calls,errors,estimated_calls,estimated_errors,calling_runs,runs_with_error,failed_runs,failed_runs_with_error,failure_rate_with_error,effective_runs_with_error,excess_failed_runs
          w,e,d,refund,6,6,6,6,6,6,6,6,1,6,6
    expect:
      rows:
        - risk_runs: 6
          uncertainty: Counted. Of the 6 runs that met an error, 6 did not succeed; of the other 20, 0 did not. Harder tasks may cause both.
