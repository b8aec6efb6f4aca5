models:
  - name: resent_blocks
    description: >
      One row per design and kind of block that is sent whole to several stages, by where it enters and how many get
      it.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, experiment, design, first_stage, kind, stages]}
    columns:
      - name: first_stage
        description: The stage that was sent the block first.
      - name: kind
        description: Its message's role, or `tool_call`, `tool_result` or `tool_definition`.
      - name: stages
        description: How many stages were sent it.
      - name: runs
        description: Runs that have such a block.
      - name: blocks
        description: Such blocks.
      - name: mean_chars
        description: Their mean length.
      - name: resent_chars
        description: Characters sent after the first time.

unit_tests:
  - name: blocks_add_up_over_runs
    description: Two runs each sent a ticket to five stages.
    model: resent_blocks
    given:
      - input: ref('windowed_runs')
        rows:
          - {trace_id: a}
          - {trace_id: b}
      - input: ref('int_resent_blocks')
        format: csv
        rows: |
          trace_id,stages,blocks,chars,resent_chars
          a,5,1,100,400
          b,5,1,300,1200
    expect:
      rows:
        - {stages: 5, runs: 2, mean_chars: 200, resent_chars: 1600}
