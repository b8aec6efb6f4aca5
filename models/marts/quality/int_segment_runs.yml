models:
  - name: int_segment_runs
    description: One row per run that is searched for segments and metric that it has an amount of.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [trace_id, metric]}
