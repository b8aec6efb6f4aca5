models:
  - name: int_run_times
    description: One row per trace and thing that it waited on, with for how long.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [trace_id, kind, subject]}
