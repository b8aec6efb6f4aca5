models:
  - name: int_spend_days
    description: One row per workload and day on which production spent far more than earlier days led one to expect.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, day]}
