vars:
  - name: finding_restated_share
    type: number
    default: 0.85
    max: 1
    description: The share of a stage's output found in the stage before that makes a finding.

models:
  - name: finding_restating_stage
    description: One row per design and stage that pays a model to repeat the stage before it.
    meta:
      looks_for:
        topic: stages that repeat each other
        needs: "{{ var('finding_min_sample') }}"
        what: runs with the output of two stages
        has: select max(runs_with_output) from {{ ref('stage_summary') }} where calls > 0 and restated is not null
      watch:
        threshold: "{{ var('finding_restated_share') }}"
        counts: |
          {% set joins %}
              inner join {{ ref('int_stage_outputs') }} as outputs using (trace_id)
              left join (
                  select workload, experiment, design, stage, cost_usd / runs_with_output as stage_usd from {{ ref('stage_summary') }}
              ) using (workload, experiment, design, stage)
          {% endset %}
          {{ counts_by_run('restated_chars', 'preceded_chars', 'stage', 'stage_usd', joins=joins) }}
      shown_by:
        look_at: The marked stage writes out again what the stage before it wrote.
        spans: |
          select example, span_id, format('{:.0f}% of its output is restated', 100 * restated_chars / preceded_chars) as note
          from examples
          inner join int_stage_outputs using (trace_id)
          inner join llm_calls using (trace_id, stage)
          where stage = subject
          qualify row_number() over (partition by example order by call_number desc) = 1
    columns:
      - {name: subject, description: The stage.}
      - {name: figure, description: The share of its output's characters found in the output of the stage before.}
      - {name: cost_usd, description: "The stage's whole cost, in priced runs."}

unit_tests:
  - name: a_stage_that_repeats_without_a_model_is_no_finding
    description: >
      Only a stage that calls a model, and has enough output to judge, is worth removing.
    model: finding_restating_stage
    given:
      - input: ref('stage_summary')
        format: csv
        rows: |
          stage, restated, calls, runs_with_output, cost_share, cost_usd
          review, 0.9, 40, 40, 0.2, 3
          copy, 1, 0, 40, 0, 0
          draft, 0.5, 40, 40, 0.8, 12
          rare, 1, 29, 29, 0.1, 1
    expect:
      rows:
        - subject: review
          cost_usd: 3
          headline: "90% of the output of `review` repeats the stage before; it takes 20% of the cost"
