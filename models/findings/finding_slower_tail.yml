models:
  - name: finding_slower_tail
    description: One row per design that beats another at the median and loses to it at p95.
    meta:
      shown_by:
        look_at: Both designs ran this task. The marks are where each one's time went.
        spans: "{{ mark_long_steps() }}"
        beside: "{{ run_on_same_task('other.wall_seconds') }}"
    columns:
      - {name: figure, description: "Seconds slower at p95."}
      - {name: risk_runs, description: "A twentieth of the design's runs."}

unit_tests:
  - name: both_percentiles_must_differ_measurably
    description: The second design's p95 is as far off, but its verdict is that this could be chance.
    model: finding_slower_tail
    given:
      - input: ref('design_comparisons')
        format: csv
        rows: |
          workload, experiment, baseline, design, metric, tasks, difference, ci_low, ci_high, verdict, p_value
          w, e, loop, split, latency_p50, 200, -3.5, -4, -3, better, 0.001
          w, e, loop, split, latency_p95, 200, 15, 8, 20, worse, 0.001
          w, e, loop, noisy, latency_p50, 200, -3.5, -4, -3, better, 0.001
          w, e, loop, noisy, latency_p95, 200, 15, -1, 30, none measurable, 0.1
      - input: ref('design_summary')
        rows: [{workload: w, experiment: e, design: split, runs: 400}]
    expect:
      rows:
        - design: split
          risk_runs: 20
          headline: "`split` is 3.5 s faster than `loop` at the median, and 15 s slower at p95"
          uncertainty: "95% intervals 3 to 4 s faster and 8 to 20 s slower, on 200 paired tasks."
