vars:
  - name: finding_saving_share
    type: number
    default: 0.1
    max: 1
    description: The share of a design's cost that another must save to make a finding.

models:
  - name: finding_cheaper_design
    description: One row per design that costs measurably more than another whose score is about as good, or better.
    meta:
      looks_for:
        topic: a better design
        needs: "{{ var('finding_min_tasks') }}"
        what: tasks run by two designs
        has: select max(tasks) from {{ ref('design_comparisons') }}
      shown_by:
        look_at: Both designs ran this task. Compare how many calls each makes; the costliest are marked.
        spans: "{{ mark_costly_calls() }}"
        beside: "{{ run_on_same_task('other.cost_usd desc') }}"
    columns:
      - {name: design, description: "The cheaper design that saves most."}
      - {name: baseline, description: "The dearer design."}
      - {name: figure, description: "The difference in USD per run."}
      - {name: cost_usd, description: "The saving, over all the dearer design's runs."}
      - {name: paid_by, description: "The dearer design."}

unit_tests:
  - name: a_saving_needs_a_bound_on_the_loss_of_score
    description: The second design saves more and is not measurably worse, but it could be 15 points worse.
    model: finding_cheaper_design
    given:
      - input: ref('design_comparisons')
        format: csv
        rows: |
          workload, experiment, baseline, design, metric, tasks, difference, ci_low, ci_high, verdict, baseline_value, worst_loss, p_value
          w, e, big, small, cost_usd, 400, -0.25, -0.3, -0.2, better, 1, , 0.0001
          w, e, big, small, score, 400, 0, -0.015, 0.015, none measurable, 0.9, 0.015, 1
          w, e, big, tiny, cost_usd, 400, -0.5, -0.6, -0.4, better, 1, , 0.0001
          w, e, big, tiny, score, 20, 0, -0.15, 0.15, none measurable, 0.9, 0.15, 1
      - input: ref('design_summary')
        rows: [{workload: w, experiment: e, design: big, runs: 800}]
    expect:
      rows:
        - design: small
          cost_usd: 200
          headline: "`small` costs 25% less than `big`, and scores at worst 1.5 points lower"
