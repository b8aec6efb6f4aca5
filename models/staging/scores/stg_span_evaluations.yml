models:
  - name: stg_span_evaluations
    description: One row per evaluation that a span carries, as an event or as OpenInference annotations.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [trace_id, judged_trace_id, judged_span_id, time_ns, name, value, label, is_of_conversation]}

unit_tests:
  - name: a_linked_annotation_judges_the_other_trace
    description: The score rides on a later span that links to the one it judges.
    model: stg_span_evaluations
    given:
      - input: ref('stg_spans')
        rows:
          - {trace_id: later, links: '[{"trace_id":"t","span_id":"s"}]', annotations: [{key: annotations.0.annotation.score, value: "0.5"}]}
    expect:
      rows:
        - {judged_trace_id: t, judged_span_id: s, value: "0.5"}
