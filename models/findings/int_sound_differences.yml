models:
  - name: int_sound_differences
    description: One row per difference whose verdict holds after allowing for all that its experiment tests.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, experiment, kind, subject, baseline, level, metric]}

unit_tests:
  - name: five_percent_is_shared_among_questions_and_then_pairs
    description: >
      Score and cost have 2.5% each, since completion never differs. Three designs make three pairs, so a score needs
      0.83%. The examples are the runs below the baseline on their task, lowest first.
    model: int_sound_differences
    given:
      - input: ref('design_comparisons')
        format: csv
        rows: |
          workload, experiment, baseline, design, metric, tasks, difference, ci_low, ci_high, verdict, p_value
          w, e, a, b, score, 50, -0.2, -0.3, -0.1, worse, 0.008
          w, e, a, c, score, 50, -0.2, -0.3, -0.1, worse, 0.009
          w, e, b, a, score, 50, 0, -0.1, 0.1, none measurable, 1
          w, e, a, b, cost_usd, 50, 0, -1, 1, none measurable, 1
          w, e, b, a, cost_usd, 50, 0, -1, 1, none measurable, 1
          w, e, a, b, completion, 50, 0, 0, 0, none measurable, 1
      - input: ref('int_arms')
        format: sql
        rows: |
          select 'w' as workload, 'e' as experiment, 'design' as kind, '' as subject, '' as cell, arm, task_id, arm || task_id as trace_id, score
          from (values ('a', 'x', 1), ('b', 'x', 0.5), ('a', 'y', 1), ('b', 'y', 0), ('a', 'z', 0), ('b', 'z', 0)) as runs (arm, task_id, score)
    expect:
      rows:
        - {baseline: a, level: b, comparisons: 4, example_trace_ids: [by, bx]}
