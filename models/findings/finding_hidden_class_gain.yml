models:
  - name: finding_hidden_class_gain
    description: One row per design that scores measurably higher on one class of task, but not overall.
    meta:
      shown_by:
        look_at: Both designs ran this task, which is of that class. Compare their last replies.
        spans: "{{ mark_ending() }}"
        beside: "{{ run_on_same_task('other.score') }}"
    columns:
      - {name: subject, description: "The class on which it gains most."}
      - {name: figure, description: "The gain in score on that class."}
      - {name: risk_runs, description: "The loss, over all the baseline's runs of the class."}
      - {name: paid_by, description: "The baseline."}

unit_tests:
  - name: a_gain_that_shows_overall_is_not_hidden
    description: Both designs gain on hard tasks, but the overall score already says so of the second.
    model: finding_hidden_class_gain
    given:
      - input: ref('int_sound_differences')
        format: csv
        rows: |
          kind, subject, workload, experiment, baseline, level, metric, tasks, difference, ci_low, ci_high, verdict
          class, hard, w, e, loop, split, score, 20, 0.3, 0.1, 0.5, better
          class, hard, w, e, loop, strong, score, 20, 0.3, 0.1, 0.5, better
      - input: ref('design_comparisons')
        format: csv
        rows: |
          workload, experiment, baseline, design, metric, verdict
          w, e, loop, split, score, none measurable
          w, e, loop, strong, score, better
      - input: ref('class_scores')
        rows: [{workload: w, experiment: e, design: loop, task_class: hard, runs: 40}]
    expect:
      rows:
        - design: split
          risk_runs: 12
          headline: "`split` scores 30 points above `loop` on class `hard`, though no gain is measurable overall"
