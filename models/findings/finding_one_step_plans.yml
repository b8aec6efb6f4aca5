vars:
  - name: finding_one_step_share
    type: number
    default: 0.5
    max: 1
    description: The share of first plans with one step that makes a finding.

models:
  - name: finding_one_step_plans
    description: One row per design whose planner mostly has nothing to split.
    meta:
      looks_for:
        topic: needless plans
        needs: "{{ var('finding_min_sample') }}"
        what: runs with a plan
        has: "{{ most_in_a_design('count(plan_steps)') }}"
      watch:
        threshold: "{{ var('finding_one_step_share') }}"
        counts: |
          {% set joins %}
              left join (from {{ ref('int_plan_calls') }} where plan_number = 1) as planning using (trace_id)
          {% endset %}
          {{ counts_by_run('plan_steps = 1', cost_usd='if(plan_steps = 1, planning.cost_usd, 0)', joins=joins) }}
      shown_by:
        look_at: The marked step made a plan, though there was only one thing to do.
        spans: |
          select example, span_id, 'a plan of one step' as note from examples inner join int_plans using (trace_id) where plan_number = 1
    columns:
      - {name: figure, description: The share of first plans that have one step.}
      - {name: cost_usd, description: What the priced ones of those plans cost to make.}

unit_tests:
  - name: one_step_plans_need_a_majority_and_enough_plans
    description: >
      70 of 100 has the Wilson interval 60% to 78%. A cost that is unknown is not said, and one that is partial
      says so.
    model: finding_one_step_plans
    given:
      - input: ref('plan_length_histogram')
        format: csv
        rows: |
          design, plan_length, runs, planned_runs, planner_cost_usd, priced_runs, share, effective_planned_runs
          priced, 1, 70, 100, 12.5, 70, 0.7, 100
          partly_priced, 1, 70, 100, 2, 10, 0.7, 100
          unpriced, 1, 70, 100, , 0, 0.7, 100
          minority, 1, 49, 100, 1, 49, 0.49, 100
          minority, 2, 51, 100, 1, 51, 0.51, 100
          few, 1, 29, 29, 1, 29, 1, 29
    expect:
      rows:
        - design: priced
          figure: 0.7
          cost_usd: 12.5
          headline: 70% of plans have one step; planning them cost $12.50
          uncertainty: "95% interval 60% to 78%, from 100 first plans."
        - design: partly_priced
          figure: 0.7
          cost_usd: 2
          headline: 70% of plans have one step; planning them cost $2.00 in the 10 of 70 that are priced
          uncertainty: "95% interval 60% to 78%, from 100 first plans."
        - design: unpriced
          figure: 0.7
          cost_usd: null
          headline: 70% of plans have one step
          uncertainty: "95% interval 60% to 78%, from 100 first plans."
