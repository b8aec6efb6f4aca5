models:
  - name: stg_aliases
    description: One row per attribute key and the field that it supplies.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [field, key, priority]}
