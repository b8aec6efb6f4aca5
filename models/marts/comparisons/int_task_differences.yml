models:
  - name: int_task_differences
    description: One row per contrast, metric and task, with the level's figure less the baseline's.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [contrast_id, metric, task_id]}

unit_tests:
  - name: a_metric_that_one_arm_lacks_has_no_difference
    description: The cost is known in neither.
    model: int_task_differences
    given:
      - input: ref('int_paired_tasks')
        rows:
          - {contrast_id: 1, task_id: x, baseline_score: 0.25, level_score: 1}
      - input: ref('int_percentile_differences')
        rows: []
    expect:
      rows:
        - {metric: score, difference: 0.75}
