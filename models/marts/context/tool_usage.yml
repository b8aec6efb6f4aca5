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
        description: Calls behind that mean.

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
