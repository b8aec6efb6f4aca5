models:
  - name: daily_trends
    description: One row per design and UTC day on which a run of it started.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, experiment, design, day]}
    columns:
      - name: day
        description: The UTC day on which the runs started.
      - name: runs
        description: Runs counted.
      - name: cost_usd
        description: Total cost of the priced runs.
      - name: cost_per_run_usd
        description: Mean cost of the priced runs.
      - name: latency_p50
        description: Median `wall_seconds`.
      - name: latency_p95
        description: 95th percentile of `wall_seconds`.
      - name: mean_score
        description: Mean score of the runs that have one.
      - name: success_rate
        description: Share of runs that succeeded.
      - name: replan_rate
        description: Share of runs that planned again at least once.
      - name: duplicated_share
        description: Duplicated tokens over measured input tokens, or by characters where no call has usage.
      - name: unpriced_share
        description: Share of runs whose cost is unknown.
      - name: unscored_share
        description: Share of runs with no score.

unit_tests:
  - name: days_are_utc
    description: "Half past midnight at +02:00 is still the day before."
    model: daily_trends
    given:
      - input: ref('windowed_runs')
        format: csv
        rows: |
          started_at,replans
          2026-03-02 00:30:00+02,1
          2026-03-01 12:00:00+00,0
    expect:
      rows:
        - {day: 2026-03-01, runs: 2, replan_rate: 0.5}

  - name: with_no_usage_a_days_duplicated_share_is_of_characters
    model: daily_trends
    given:
      - input: ref('windowed_runs')
        rows: [{duplicated_input_chars: 100, measured_input_chars: 400}]
    expect:
      rows: [{duplicated_share: 0.25}]
