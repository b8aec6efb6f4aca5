models:
  - name: int_measure_days
    description: One row per workload of production, UTC day and thing that can regress, with runs that lack their root apart.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, day, measure, subject, has_root]}
