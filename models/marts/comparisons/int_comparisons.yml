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
          The largest loss that the data cannot rule out, which a gate holds against its margin. NULL with fewer
          tasks than `tasks_needed`, or for an amount with more than one of `unmeasured_tasks` to fifteen `tasks`.
      - name: tasks_needed
        description: The fewest paired tasks on which a gate can keep its promise.
      - name: unmeasured_tasks
        description: >
          Of the tasks that both ran, how many more have a figure in the baseline than in the other arm. `worst_loss`
          takes them to have gone badly.
      - name: p_value
        description: >
          How often equal arms would differ as much, by the sign-flip test. Very small and very large ones are
          overstated.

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

  - name: a_cost_that_is_often_unknown_has_no_bound
    description: The second arm is cheaper on 60 tasks, and has no cost on 5 more that the first has.
    model: int_comparisons
    given:
      - input: ref('int_contrasts')
        rows:
          - {contrast_id: 1, kind: class, baseline: a, level: b, is_confounded: false}
      - input: ref('int_task_differences')
        format: sql
        rows: |
          select 1 as contrast_id, 'cost_usd' as metric, task::varchar as task_id, if(task < 60, -2.0, null) as difference,
              (task >= 60)::integer as unmeasured
          from range(65) as tasks (task)
    expect:
      format: sql
      rows: |
        select 'a' as baseline, 'cost_usd' as metric, 5 as unmeasured_tasks, null::double as worst_loss
        union all select 'b', 'cost_usd', 0, 2
        union all select arm, metric, 0, null
        from unnest(['a', 'b']) as arms (arm), unnest(['score', 'completion', 'input_tokens', 'wall_seconds']) as metrics (metric)
