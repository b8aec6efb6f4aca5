models:
  - name: fan_out_histogram
    description: >
      One row per design that dispatches workers and number dispatched together. NULL is the runs that show none.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, experiment, design, fan_out]}
    columns:
      - name: fan_out
        description: Workers dispatched together.
      - name: runs
        description: Runs counted.
      - name: pct
        description: Percentage of the design's runs.
      - name: latency_p95
        description: 95th percentile of `wall_seconds`.

unit_tests:
  - name: only_designs_that_fan_out_are_listed
    description: Their runs that show no worker are the NULL row.
    model: fan_out_histogram
    given:
      - input: ref('windowed_runs')
        format: csv
        rows: |
          design,fan_out
          wide,3
          wide,
          loop,
    expect:
      format: csv
      rows: |
        design,fan_out,pct
        wide,3,50
        wide,,50
