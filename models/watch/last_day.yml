models:
  - name: last_day
    description: One row per workload in production that has a week of history, with its last whole day beside the usual.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload]}
    columns:
      - {name: workload, description: The job being done.}
      - {name: day, description: Its last whole UTC day.}
      - {name: runs, description: The runs that started on it.}
      - {name: failure_rate, description: The share of those that have ended that did not succeed.}
      - {name: latency_p95, description: The 95th percentile of their wall time.}
      - {name: cost_usd, description: What the priced ones cost.}
      - {name: unpriced_runs, description: The runs with no cost.}
      - {name: usual_runs, description: "The median of the weekdays, or of the weekend days, in the two weeks before it."}
      - {name: usual_failure_rate, description: The same median of the failure rate.}
      - {name: usual_latency_p95, description: The same median of p95.}
      - {name: usual_cost_usd, description: The same median of the cost.}

unit_tests:
  - name: a_sunday_is_set_beside_weekends
    description: 15 March is a Sunday, with 4 runs. Other weekend days have 2, and weekdays 10. Each run costs $1.
    model: last_day
    given:
      - input: ref('windowed_runs')
        format: sql
        rows: |
          select 'w' as workload, 'production' as experiment, timestamptz '2026-03-02' + to_days(n) as started_at, 1 as cost_usd
          from range(14) as days (n), range(case when n = 13 then 4 when n % 7 >= 5 then 2 else 10 end)
    expect:
      rows: [{day: 2026-03-15, runs: 4, usual_runs: 2, cost_usd: 4, usual_cost_usd: 2}]
