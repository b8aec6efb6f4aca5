vars:
  - name: finding_resent_share
    type: number
    default: 0.3
    max: 1
    description: The share of input re-sent across stages that makes a finding.

models:
  - name: finding_resent_input
    description: One row per design whose stages are sent what another stage was.
    meta:
      looks_for:
        topic: input that is re-sent across stages
        needs: "{{ var('finding_min_sample') }}"
        what: runs with their messages
        has: "{{ most_in_a_design('count(measured_input_chars)') }}"
      watch:
        threshold: "{{ var('finding_resent_share') }}"
        counts: >
          {{ counts_by_run(
              'coalesce(cross_stage_input_tokens, cross_stage_input_chars / 4)',
              'coalesce(measured_input_tokens, measured_input_chars / 4)',
              cost_usd='duplicated_cost_usd * cross_stage_input_tokens / greatest(1, duplicated_input_tokens)'
          ) }}
      shown_by:
        look_at: The marked calls are sent text that an earlier stage had been sent.
        spans: |
          select example, span_id, format('{:.0f}% of its input is re-sent', 100 * cross_stage_chars / input_chars) as note
          from examples
          inner join llm_calls using (trace_id)
          where cross_stage_chars > 0
    columns:
      - {name: figure, description: The share of measured input that another stage had been sent.}
      - {name: cost_usd, description: "The cost of all duplicates in priced runs, times the share of them that crossed stages."}

unit_tests:
  - name: a_loop_resending_its_history_is_no_finding
    description: >
      Three quarters of the pipeline's duplicates cross stages, so 6 of their 8 dollars are at stake.
    model: finding_resent_input
    given:
      - input: ref('duplicated_input')
        format: csv
        rows: |
          design, cross_stage_share, duplicated_share, measured_share, measured_runs, duplicated_cost_usd
          pipeline, 0.6, 0.8, 1, 30, 8
          partly_captured, 0.6, 0.8, 0.25, 30,
          loop, 0, 0.9, 1, 500, 8
          few, 0.6, 0.8, 1, 29, 8
    expect:
      rows:
        - design: pipeline
          cost_usd: 6
          headline: 60% of input is re-sent across stages
        - design: partly_captured
          cost_usd: null
          headline: 60% of measured input is re-sent across stages

  - name: resent_tool_definitions_are_no_reason_to_merge_stages
    model: finding_resent_input
    given:
      - input: ref('duplicated_input')
        rows: [{workload: w, experiment: e, design: d, cross_stage_share: 0.6, measured_share: 1, measured_runs: 30}]
      - input: ref('windowed_runs')
        rows: [{trace_id: a, workload: w, experiment: e, design: d, cross_stage_input_chars: 1000}]
      - input: ref('int_calls')
        rows: [{trace_id: a, call_number: 2, stage: draft}, {trace_id: a, call_number: 3, stage: check}]
      - input: ref('int_blocks')
        format: csv
        rows: |
          trace_id,call_number,kind,cross_stage_chars
          a,2,tool_definition,400
          a,3,tool_definition,300
          a,3,user,300
    expect:
      rows:
        - headline: 60% of input is re-sent across stages, above all tool definitions to `draft` and `check`
          advice: Offer each stage only the tools that it calls.
          example_trace_ids: [a]
