models:
  - name: finding_worse_design
    description: One row per design that is measurably worse than another, against the one that beats it most.
    meta:
      looks_for:
        topic: a better design
        needs: "{{ var('finding_min_tasks') }}"
        what: tasks run by two designs
        has: select max(tasks) from {{ ref('design_comparisons') }}
      shown_by:
        look_at: Both designs ran this task. Compare how each one ended.
        spans: "{{ mark_ending() }}"
        beside: "{{ run_on_same_task('other.score desc, other.succeeded desc') }}"
    columns:
      - {name: figure, description: "The difference in score or, if that is not measurably worse, in completion."}
      - {name: risk_runs, description: "The loss, over all the design's runs."}

unit_tests:
  - name: a_worse_design_is_named_once_against_the_best
    description: Losing 0.2 on each of 100 runs is 20 runs' worth. A score is told in preference to completion.
    model: finding_worse_design
    given:
      - input: ref('int_sound_differences')
        format: csv
        rows: |
          workload, experiment, kind, baseline, level, metric, tasks, difference, ci_low, ci_high, verdict
          w, e, design, best, poor, score, 50, -0.2, -0.3, -0.1, worse
          w, e, design, best, poor, completion, 50, -0.4, -0.5, -0.3, worse
          w, e, design, fair, poor, score, 50, -0.1, -0.15, -0.05, worse
          w, e, design, poor, best, score, 50, 0.2, 0.1, 0.3, better
      - input: ref('design_summary')
        rows: [{workload: w, experiment: e, design: poor, runs: 100}]
    expect:
      rows:
        - design: poor
          risk_runs: 20
          headline: "`poor` scores 20 points below `best`"

  - name: an_interval_of_no_width_is_not_told_as_one
    description: Twelve tasks that all failed do not show that every task would.
    model: finding_worse_design
    given:
      - input: ref('int_sound_differences')
        rows:
          - {kind: design, baseline: a, level: b, metric: score, tasks: 12, difference: -1, ci_low: -1, ci_high: -1, verdict: worse, comparisons: 1}
    expect:
      rows:
        - uncertainty: All 12 paired tasks differ by the same amount, so there is no interval; other tasks may not.

  - name: the_better_design_is_told_with_what_it_is_worse_at
    description: Its median is a tenth slower, which is neither measurable nor large. Its p95 is twice as slow.
    model: finding_worse_design
    given:
      - input: ref('int_sound_differences')
        rows: [{workload: w, experiment: e, kind: design, baseline: a, level: b, metric: score, difference: -0.3, verdict: worse}]
      - input: ref('design_comparisons')
        format: csv
        rows: |
          workload, experiment, baseline, design, metric, baseline_value, difference, verdict
          w, e, b, a, score, 0.45, 0.3, better
          w, e, b, a, completion, 1, -0.15, worse
          w, e, b, a, input_tokens, 1000, 200, worse
          w, e, b, a, latency_p50, 50, 5, none measurable
          w, e, b, a, latency_p95, 80, 80, none measurable
    expect:
      rows:
        - advice: >-
            Prefer `a`. Against that, `a` has a completion rate 15 points lower, uses 20% more input and is 80 s slower at p95
            (which could be chance). The examples are the runs that `b` lost by most.
