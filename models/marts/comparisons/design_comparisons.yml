models:
  - name: design_comparisons
    description: One row per pair of designs, in both orders, and metric, paired by task.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, experiment, baseline, design, metric]}
    columns:
      - name: baseline
        description: The arm that is subtracted.
