models:
  - name: int_twin_fields
    description: One row per call that other traces reported too, with what those reports can supply to it.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [trace_id, call_number]}
