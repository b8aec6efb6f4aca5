vars:
  - name: finding_release_rise
    type: number
    default: 0.2
    description: The rise in a release's failures, cost or latency, as a share of the one before, that makes a finding.

models:
  - name: finding_worse_release
    description: One row per release of production that is measurably and materially worse than the one before it.
    meta:
      looks_for:
        topic: a worse release
        needs: "{{ var('finding_min_tasks') }}"
        what: conversations in each of two releases
        has: |
          select max(conversations) from {{ ref('unpaired_comparisons') }}
          where dimension = 'release' and is_successor and experiment = 'production'
      shown_by:
        look_at: This run is of the new release. The marks are where it did worse.
        spans: |
          from ({{ mark_ending() }}) semi join (from examples where risk_runs is not null) using (example)
          union all
          from ({{ mark_costly_calls() }}) semi join (from examples where cost_usd is not null) using (example)
          union all
          from ({{ mark_long_steps() }}) semi join (from examples where risk_runs is null and cost_usd is null) using (example)
        beside: "{{ run_on_same_task('other.started_at desc', 'other.release = baseline') }}"
    columns:
      - {name: subject, description: "The release."}
      - {name: baseline, description: "The release before it."}
      - {name: figure, description: "The difference in the first of completion, score, cost and mean latency that is worse."}
      - {name: risk_runs, description: "A loss of completion or score, over all the release's runs."}
      - {name: cost_usd, description: "A rise in cost, over all the release's runs."}

unit_tests:
  - name: only_a_newer_release_and_a_loss_that_matters_are_told
    description: >
      Release 2 costs half as much again on each of its 3 runs, two of which show it. Release 3 is only a tenth slower,
      and release 0 was there first.
    model: finding_worse_release
    given:
      - input: ref('unpaired_comparisons')
        format: csv
        rows: |
          workload, experiment, dimension, baseline, level, is_successor, metric, conversations, baseline_value, level_value, difference, ci_low, ci_high, verdict, p_value
          w, production, release, 1, 2, true, cost_usd, 50, 2, 3, 1, 0.5, 1.5, worse, 0.001
          w, production, release, 2, 3, true, wall_seconds, 50, 10, 11, 1, 0.5, 1.5, worse, 0.001
          w, production, release, 1, 0, false, cost_usd, 50, 2, 9, 7, 6, 8, worse, 0.001
      - input: ref('windowed_runs')
        format: csv
        rows: |
          workload, experiment, release, trace_id, cost_usd
          w, production, 2, cheap, 1
          w, production, 2, dear, 3
          w, production, 2, dearest, 5
          w, production, 3, other, 9
          w, production, 0, old, 9
    expect:
      rows:
        - cost_usd: 3
          example_trace_ids: [dearest, dear]
          headline: Release `2` costs $3,000 per 1,000 runs, against $2,000 for `1`
