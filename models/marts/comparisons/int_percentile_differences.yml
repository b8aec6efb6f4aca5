models:
  - name: int_percentile_differences
    description: One row per contrast and latency percentile, with its interval from a bootstrap over tasks.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [contrast_id, metric]}

unit_tests:
  - name: a_percentile_is_of_runs
    description: One trial in two is slow in the second arm. The tasks' means would be equal, and would hide it.
    model: int_percentile_differences
    given:
      - input: ref('int_paired_tasks')
        rows:
          - {contrast_id: 1, task_id: x, baseline_latencies: [5, 5], level_latencies: [1, 9]}
          - {contrast_id: 1, task_id: y, baseline_latencies: [5, 5], level_latencies: [1, 9]}
    expect:
      format: csv
      rows: |
        metric,difference,ci_low,ci_high
        latency_p50,-4,-4,-4
        latency_p95,4,4,4
        latency_p99,4,4,4
