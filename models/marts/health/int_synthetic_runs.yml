models:
  - name: int_synthetic_runs
    description: "One row: how many of the runs counted say that they are made up, as the demo's do."
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [runs]}
