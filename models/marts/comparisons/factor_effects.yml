models:
  - name: factor_effects
    description: One row per factor, pair of its levels in both orders, and metric, averaged over the other factors.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, experiment, factor, baseline, level, metric]}
    columns:
      - name: workload
        description: The job being done.
      - name: experiment
        description: The evaluation that the runs belong to, or `production`.
      - name: factor
        description: The factor.
      - name: baseline
        description: The level that is subtracted.
      - name: level
        description: The other level.
      - name: metric
        description: >
          `score`, `completion`, `cost_usd`, `input_tokens` or `wall_seconds` (means), or `latency_p50`, `latency_p95`
          or `latency_p99`.
      - name: tasks
        description: "Tasks that both arms ran and that have this metric: the sample size."
      - name: baseline_value
        description: The baseline's figure on those tasks.
      - name: design_value
        description: The other arm's figure on those tasks.
      - name: difference
        description: The other arm's figure minus the baseline's.
      - name: ci_low
        description: Lower end of the 95% interval. NULL with fewer than two tasks.
      - name: ci_high
        description: Upper end of the 95% interval.
      - name: verdict
        description: >
          As in `design_comparisons`, or `confounded` if the two levels were never run with the other factors the
          same.
      - name: detectable_difference
        description: The smallest difference in a mean that this many tasks would find four times in five.
      - name: worst_loss
        description: >
          The largest loss that the data cannot rule out, which a gate holds against its margin. NULL when there are
          too few tasks to bound it.
