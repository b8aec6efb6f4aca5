models:
  - name: int_time_parts
    description: One row per day on which runs started, design and thing that they waited on. A night adds only its own rows.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [day, workload, experiment, design, kind, subject]}
