models:
  - name: stg_logged_evaluations
    description: "One row per evaluation that came apart from its span: a log record, or a tracing product's score."
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [judged_trace_id, judged_span_id, response_id, judged_conversation_id, time_ns, name, value, label]}

unit_tests:
  - name: only_evaluation_events_are_read
    model: stg_logged_evaluations
    given:
      - input: source('raw', 'events')
        rows:
          - {trace_id: t, name: gen_ai.evaluation.result,
             attributes: {gen_ai.evaluation.name: tone, gen_ai.evaluation.score.label: pass}}
          - {trace_id: t, name: gen_ai.choice}
    expect:
      rows:
        - {name: tone, label: pass}
