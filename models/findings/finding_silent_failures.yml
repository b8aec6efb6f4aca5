models:
  - name: finding_silent_failures
    description: One row per design that often fails in a way that nobody is told of.
    columns:
      - {name: figure, description: The share of all runs that are known to have failed silently.}
      - {name: risk_runs, description: Those runs.}

unit_tests:
  - name: unscored_runs_make_silent_failures_a_floor
    description: >
      A run with no score may have failed too. Four failures are too few, and 1% is under the threshold.
      An experiment has none.
    model: finding_silent_failures
    given:
      - input: ref('design_summary')
        format: csv
        rows: |
          experiment, design, runs, silent_failures, unscored_share
          production, scored, 100, 12, 0
          production, sampled, 100, 12, 0.5
          production, few, 40, 4, 0
          production, rare, 1000, 10, 0
          trial, scored, 100, 12, 0
    expect:
      rows:
        - design: scored
          risk_runs: 12
          headline: 12% of runs fail silently
        - design: sampled
          risk_runs: 12
          headline: 12% of runs are known to fail silently
