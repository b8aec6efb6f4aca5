models:
  - name: factor_effects
    description: One row per factor, pair of its levels in both orders, and metric, averaged over the other factors.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, experiment, factor, baseline, level, metric]}
    columns:
      - name: factor
        description: The factor.
      - name: baseline
        description: The level that is subtracted.
      - name: level
        description: The other level.
      - name: verdict
        description: >
          As in `design_comparisons`, or `confounded` if the two levels were never run with the other factors the
          same.
