models:
  - name: tool_usage
    description: One row per design and tool that was offered or called.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, experiment, design, tool]}
    columns:
      - name: tool
        description: The tool.
      - name: offered_runs
        description: Runs that offered it; NULL where the design's tool definitions are not captured.
      - name: calls
        description: Times that it was called.
      - name: failed_runs
        description: Runs that called it and did not succeed.
      - name: calling_runs
        description: Runs that called it.
      - name: unrun_runs
        description: Runs in which the model asked for it and nothing ran it, as with a schema for structured output.
      - name: errors
        description: Calls that failed.
      - name: result_tokens_mean
        description: >
          Tokens that one result adds to the stage's next call. Results between the same two calls share equally.
      - name: measured_calls
        description: How many calls `result_tokens_mean` rests on.
      - name: runs_with_error
        description: Runs in which it failed.
      - name: failed_runs_with_error
        description: The runs in which it failed and that then did not succeed.
      - name: excess_failed_runs
        description: "`failed_runs_with_error`, less the number expected at the failure rate of the runs that called it with no error."
      - name: repeats
        description: Calls with the same arguments and result as an earlier one of their run; NULL where neither is captured.
      - name: repeat_cost_usd
        description: The cost of the model calls that asked for the repeats. One that asked for several tools is shared among them.
      - name: error_cost_usd
        description: The cost of the model calls that asked for the tool calls that failed, shared as in `repeat_cost_usd`.
      - name: definition_share
        description: Its definition's share of the design's measured input.
      - name: definition_cost_usd
        description: What leaving its definition out would save, as in input_composition.
      - name: result_share
        description: Its results' share of the design's measured input, counted in every call that carries them.
      - name: result_cost_usd
        description: What leaving its results out would save.
      - name: estimated_calls
        description: What `calls` would be had no trace been sampled out.
      - name: estimated_errors
        description: What `errors` would be had no trace been sampled out.
      - name: estimated_repeats
        description: What `repeats` would be had no trace been sampled out.
      - name: effective_offered_runs
        description: How many evenly sampled runs that offer it would tell as much. Intervals rest on it.
      - name: failure_rate_with_error
        description: The share that did not succeed, of the runs in which it failed.
      - name: failure_rate_without_error
        description: The share that did not succeed, of the runs that called it with no error.
      - name: effective_runs_with_error
        description: The effective sample behind `failure_rate_with_error`.
      - name: effective_runs_without_error
        description: The effective sample behind `failure_rate_without_error`.
      - name: duration_ms_p50
        description: The median time of its calls, without those that were declined.
      - name: duration_ms_p95
        description: The 95th percentile of the same.
      - name: declined_calls
        description: Calls that a person refused, or that were cancelled. They are not among `errors`.
      - name: wasted_repeats
        description: The repeats, less those that were declined and those that checked an answer which may have changed.
      - name: estimated_wasted_repeats
        description: What `wasted_repeats` would be had no trace been sampled out.
      - name: repeat_saving_usd
        description: The cost of the model calls that asked for nothing but wasted repeats.
      - name: estimated_error_cost_usd
        description: What `error_cost_usd` would be had no trace been sampled out.
      - name: last_offered_on
        description: The UTC day of the latest run that was offered it.

unit_tests:
  - name: offers_are_unknown_where_none_is_captured
    description: Only the first design shows what it offers.
    model: tool_usage
    given:
      - input: ref('windowed_runs')
        format: csv
        rows: |
          design,trace_id,succeeded
          shows,a,false
          hides,b,true
      - input: ref('int_run_tools')
        format: csv
        rows: |
          trace_id,tool,is_offered,calls
          a,search,true,2
          a,write_file,true,0
          b,search,false,1
    expect:
      format: csv
      rows: |
        design,tool,offered_runs,calls,failed_runs
        shows,search,1,2,1
        shows,write_file,1,0,0
        hides,search,,1,0

  - name: a_wasted_call_costs_its_share_of_the_turn_that_asked
    description: The second turn costs $6 and asks for three tools, of which one is a repeat and two fail.
    model: tool_usage
    given:
      - input: ref('windowed_runs')
        rows: [{trace_id: a, workload: w, experiment: e, design: d, succeeded: false}]
      - input: ref('int_run_tools')
        rows: [{trace_id: a, tool: search, calls: 4, errors: 2}]
      - input: ref('llm_calls')
        rows: [{trace_id: a, call_number: 1, cost_usd: 1}, {trace_id: a, call_number: 2, cost_usd: 6}]
      - input: ref('int_tool_rows')
        format: csv
        rows: |
          trace_id,tool,call_number,is_handoff,is_repeat,is_error
          a,search,1,false,false,false
          a,search,2,false,true,false
          a,search,2,false,false,true
          a,search,2,false,false,true
    expect:
      rows: [{repeats: 1, repeat_cost_usd: 2, error_cost_usd: 4, runs_with_error: 1, failed_runs_with_error: 1}]

  - name: only_failures_beyond_the_usual_rate_are_put_down_to_errors
    description: Half of the runs with no error fail, so one of the two that met an error would have failed anyway.
    model: tool_usage
    given:
      - input: ref('windowed_runs')
        rows: [{trace_id: a, succeeded: false}, {trace_id: b, succeeded: false}, {trace_id: c, succeeded: false}, {trace_id: d, succeeded: true}]
      - input: ref('int_run_tools')
        format: csv
        rows: |
          trace_id,tool,calls,errors
          a,search,1,1
          b,search,1,1
          c,search,1,0
          d,search,1,0
    expect:
      rows: [{failed_runs_with_error: 2, excess_failed_runs: 1}]
