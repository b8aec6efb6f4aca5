models:
  - name: int_cache_offsets
    description: One row per worst miss whose prompt had changed, with how many characters of the changed block are the same.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [trace_id, call_number]}
