vars:
  - name: finding_tail_share
    type: number
    default: 0.5
    max: 1
    description: The share of runs slower than p95 that must have re-planned to make a finding.

models:
  - name: finding_replan_tail
    description: One row per design whose slowest runs are mostly the few that planned again.
    meta:
      watch:
        counts: |
          {% set joins %}
              inner join (select workload, experiment, design, latency_p95 from {{ ref('design_summary') }}) using (workload, experiment, design)
          {% endset %}
          {{ counts_by_run('replans > 0', risk_runs='replans > 0 and wall_seconds > latency_p95', joins=joins) }}
      shown_by:
        look_at: The run planned again at the mark, and did its work once more.
        spans: |
          select example, span_id, 'planned again' as note from examples inner join int_plans using (trace_id) where is_replan
          union all
          select example, steps.span_id, 'came before the new plan'
          from {{ example_steps() }} as steps
          inner join int_plans as plans using (trace_id)
          where is_replan and is_error and failed_span is not null and steps.start_ns < plans.start_ns
          qualify row_number() over (partition by example, plan_number order by steps.start_ns desc) = 1
    columns:
      - {name: figure, description: The share of runs that re-planned.}
      - {name: risk_runs, description: The re-planned runs among the slowest twentieth.}

unit_tests:
  - name: replans_must_be_commoner_in_the_tail_than_elsewhere
    description: >
      The tail of 200 runs is 10, of which 8 re-planned. Where most runs re-plan, so does most of the tail.
    model: finding_replan_tail
    given:
      - input: ref('replan_rates')
        format: csv
        rows: |
          design, runs, replanned_runs, replan_rate, tail_share_p95
          tail, 200, 24, 0.12, 0.8
          everywhere, 200, 140, 0.7, 0.8
          few, 99, 12, 0.12, 1
    expect:
      rows:
        - design: tail
          risk_runs: 8
          headline: "12% of runs re-plan, and they are 80% of those slower than p95"

  - name: the_advice_names_the_error_before_most_replans
    model: finding_replan_tail
    given:
      - input: ref('replan_rates')
        rows: [{workload: w, experiment: e, design: d, runs: 200, replanned_runs: 24, replan_rate: 0.12, tail_share_p95: 0.8}]
      - input: ref('replan_causes')
        format: csv
        rows: |
          workload,experiment,design,failed_span,error_type,replans,share
          w,e,d,fetch,Timeout,18,0.75
          w,e,d,parse,KeyError,6,0.25
    expect:
      rows: [{subject: Timeout, advice: "Fix `Timeout` in `fetch`, which comes before 75% of re-plans."}]

  - name: the_stake_is_the_exported_runs_of_the_tail
    description: A sampler kept all slow runs, so the tail is 100 of the 300 exported, and not a twentieth of them.
    model: finding_replan_tail
    given:
      - input: ref('replan_rates')
        rows: [{runs: 300, effective_runs: 210, replanned_runs: 90, replan_rate: 0.1, tail_share_p95: 0.8, replanned_tail_runs: 80}]
    expect:
      rows: [{risk_runs: 80}]
