models:
  - name: int_run_calls
    description: One row per trace that called a model, with the totals of its own calls.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [trace_id]}
