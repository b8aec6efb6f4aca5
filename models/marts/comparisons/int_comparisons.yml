models:
  - name: int_comparisons
    description: >
      One row per pair of arms, in both orders, and metric: the paired difference, its 95% interval and the verdict.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, experiment, kind, subject, baseline, level, metric]}
      - expression_is_true:
          arguments: {expression: "ci_low <= ci_high"}
    columns:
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

unit_tests:
  - name: more_cost_is_worse_and_the_other_order_better
    description: Six tasks each cost 2 more. Metrics with no tasks are none measurable.
    model: int_comparisons
    given:
      - input: ref('int_contrasts')
        rows:
          - {contrast_id: 1, kind: class, baseline: a, level: b, is_confounded: false}
      - input: ref('int_task_differences')
        format: sql
        rows: |
          select 1 as contrast_id, 'cost_usd' as metric, task::varchar as task_id, 2.0 as difference from range(6) as tasks (task)
    expect:
      format: sql
      rows: |
        select 'a' as baseline, 'cost_usd' as metric, 2.0 as difference, 'worse' as verdict
        union all select 'b', 'cost_usd', -2.0, 'better'
        union all select arm, metric, null, 'none measurable'
        from unnest(['a', 'b']) as arms (arm), unnest(['score', 'completion', 'input_tokens', 'wall_seconds']) as metrics (metric)
