models:
  - name: class_comparisons
    description: One row per class of task, pair of designs in both orders, and metric that is a mean.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, experiment, task_class, baseline, design, metric]}
    columns:
      - name: task_class
        description: The task's class, taken from its other trials where it has them.
      - name: baseline
        description: The arm that is subtracted.
      - name: metric
        description: "`score`, `completion`, `cost_usd`, `input_tokens` or `wall_seconds`."

unit_tests:
  - name: the_gain_within_a_class
    description: Eight more of 120 long tasks pass, which is 6.7 points.
    model: class_comparisons
    given:
      - input: ref('int_task_runs')
        format: sql
        rows: |
          select 'w' as workload, 'e' as experiment, design, n::varchar as task_id, '3+' as held_out_class, (n < passes)::integer as score
          from (values ('fused', 90), ('split', 98)) as designs (design, passes), range(120) as tasks (n)
    expect:
      format: sql
      rows: |
        select 'split' as design, 'score' as metric, 0.066666667 as difference, 'better' as verdict
        union all select 'fused', 'score', -0.066666667, 'worse'
        union all select design, metric, null, 'none measurable'
        from unnest(['fused', 'split']) as designs (design), unnest(['completion', 'cost_usd', 'input_tokens', 'wall_seconds']) as metrics (metric)
