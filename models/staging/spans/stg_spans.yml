models:
  - name: stg_spans
    description: >
      One row per span, with each convention's attributes under one set of names. Prompt text is still here.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [span_key]}

unit_tests:
  - name: roles_come_from_any_convention
    description: A hand-off is no tool, and a bare span with a model and usage is a call.
    model: stg_spans
    given:
      - input: source('raw', 'spans')
        rows:
          - {trace_id: t, span_id: a, attributes: {openinference.span.kind: LLM}}
          - {trace_id: t, span_id: b, attributes: {ai.operationId: ai.toolCall, ai.toolCall.name: search}}
          - {trace_id: t, span_id: c, name: handoff to Billing, attributes: {openinference.span.kind: TOOL}}
          - {trace_id: t, span_id: d, attributes: {gen_ai.request.model: m, gen_ai.usage.input_tokens: 5}}
          - {trace_id: t, span_id: e, name: chat, attributes: {http.route: /chat}}
    expect:
      format: csv
      rows: |
        span_id,role
        a,llm
        b,tool
        c,handoff
        d,llm
        e,
