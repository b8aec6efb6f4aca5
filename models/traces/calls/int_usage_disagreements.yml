models:
  - name: int_usage_disagreements
    description: One row per span whose own total of tokens is not what we count.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [trace_id, span_id, problem]}
