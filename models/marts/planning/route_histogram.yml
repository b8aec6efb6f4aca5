models:
  - name: route_histogram
    description: One row per design that routes and branch taken. NULL is the runs that do not say.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, experiment, design, route]}
    columns:
      - name: route
        description: The branch taken.
      - name: runs
        description: Runs counted.
      - name: pct
        description: Percentage of the design's runs.
      - name: escalation_rate
        description: Share of runs with a span whose `span.type` is `escalation`.
      - name: mean_score
        description: Mean score of the runs that have one.
      - name: cost_per_run_usd
        description: Mean cost of the priced runs.
      - name: handoff_rate
        description: Share of runs with any hand-off or delegation.

unit_tests:
  - name: each_route_has_its_escalation_rate
    description: One of the two runs sent to the loop escalated.
    model: route_histogram
    given:
      - input: ref('windowed_runs')
        format: csv
        rows: |
          design,route,escalations
          routed,loop,0
          routed,loop,2
          plain,,0
    expect:
      rows:
        - {route: loop, pct: 100, escalation_rate: 0.5}
