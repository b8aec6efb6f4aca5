models:
  - name: daily_counts
    description: One row per possible finding and whole UTC day of production. Its rate is `hits / trials`.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [id, day]}
    columns:
      - {name: id, description: "The `id` that its finding has, or would have."}
      - {name: kind, description: The kind of finding.}
      - {name: workload, description: The job being done.}
      - {name: design, description: "The design. NULL for a regression, which is of the whole workload."}
      - {name: subject, description: "The tool, model, stage, cause or evaluation, if its kind is counted by one."}
      - name: measure
        description: >
          For a regression: `failure_rate`, `score` (its loss), `cost_per_run`, `latency`, `tool_errors`, `tool_time`,
          `model_errors` or `model_time`.
      - {name: day, description: The UTC day on which the runs started.}
      - {name: runs, description: The runs that were counted.}
      - {name: runs_with_hits, description: Those that had a hit.}
      - {name: hits, description: "What went wrong: repeats, errors, tokens, seconds or dollars. It allows for sampling."}
      - {name: trials, description: "What that is out of: calls, runs, tokens or dollars. It allows for sampling."}
      - {name: cost_usd, description: "The money at stake, in the runs that were exported."}
      - {name: risk_runs, description: "The runs harmed, of those that were exported."}
      - {name: hits_squared, description: "The sum over runs of hits squared. This and the next two say how much runs differ."}
      - {name: hits_by_trials, description: The sum over runs of hits times trials.}
      - {name: trials_squared, description: The sum over runs of trials squared.}
      - {name: threshold, description: "The rate that makes a finding, if it has one. For a regression, the least rise that matters."}

unit_tests:
  - name: a_run_with_no_root_waits_and_one_stuck_run_is_capped
    description: >
      Ten runs of 2 s, one of them sampled at a half, and one of 1,000 s, which counts as ten times the p90: 22 + 20
      seconds in 12 runs. The run whose root has not come is not counted.
    model: daily_counts
    given:
      - input: ref('windowed_runs')
        format: sql
        rows: |
          select n as trace_id, 'w' as workload, 'production' as experiment, 'd' as design, timestamptz '2026-03-01' as started_at,
            if(n = 0, 2, 1) as sampling_weight, if(n = 10, 1000, 2) as wall_seconds, n < 11 as has_root
          from range(12) as runs (n)
    expect:
      rows: [{measure: latency, runs: 11, hits: 42, trials: 12}]

  - name: an_empty_name_is_no_name
    description: The two would otherwise share an id, and a day would have two rows.
    model: daily_counts
    given:
      - input: ref('windowed_runs')
        format: sql
        rows: |
          select unnest(['', null]) as score_name, 'w' as workload, 'production' as experiment, timestamptz '2026-03-01' as started_at,
            'completed' as outcome, 1 as score
    expect:
      rows:
        - {kind: regression, measure: score, subject: null, runs: 2}
        - {kind: regression, measure: failure_rate, runs: 2}
        - {kind: silent_failures, runs: 2}
