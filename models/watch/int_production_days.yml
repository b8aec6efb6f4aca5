models:
  - name: int_production_days
    description: One row per design of production and UTC day on which a run of it started.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, design, day]}
