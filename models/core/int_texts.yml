models:
  - name: int_texts
    description: One row per distinct text of a trace.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [trace_id, digest]}
