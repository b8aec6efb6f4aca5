models:
  - name: int_errors
    description: One row per trace, source and pattern of error.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [trace_id, source_kind, source, pattern]}
