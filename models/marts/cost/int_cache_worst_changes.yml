models:
  - name: int_cache_worst_changes
    description: One row per call that is the worst miss of its design, stage and cause, if its prompt had changed.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [trace_id, call_number]}
