models:
  - name: int_comparisons
    description: >
      One row per pair of arms, in both orders, and metric: the paired difference, its 95% interval and the verdict.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, experiment, kind, subject, baseline, level, metric]}
      - expression_is_true:
          arguments: {expression: "ci_low <= ci_high"}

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
