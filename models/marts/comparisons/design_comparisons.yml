models:
  - name: design_comparisons
    description: One row per pair of designs, in both orders, and metric, paired by task.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, experiment, baseline, design, metric]}
    columns:
      - name: workload
        description: The job being done.
      - name: experiment
        description: The evaluation that the runs belong to, or `production`.
      - name: baseline
        description: The arm that is subtracted.
      - name: design
        description: "The arm: a topology or a prompt version."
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
          `better`, `worse` or `none measurable`. The first two need an interval that excludes 0 and an exact test
          that agrees.
      - name: detectable_difference
        description: The smallest difference in a mean that this many tasks would find four times in five.
      - name: worst_loss
        description: >
          The largest loss that the data cannot rule out, which a gate holds against its margin. NULL when there are
          too few tasks to bound it.
