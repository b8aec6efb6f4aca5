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

  - name: only_openllmetrys_wrapping_is_taken_off
    description: A tool's own JSON may begin with the same key, under any convention.
    model: stg_spans
    given:
      - input: source('raw', 'spans')
        rows:
          - {trace_id: t, span_id: wrapped, attributes: {
              traceloop.entity.input: '{"inputs":"x","tags":[],"metadata":{},"kwargs":{}}',
              traceloop.entity.output: '{"outputs":"y","kwargs":{}}'}}
          - {trace_id: t, span_id: own, attributes: {
              input.value: '{"inputs":"x","page":2}', output.value: '{"outputs":[],"error":"timeout"}'}}
          - {trace_id: t, span_id: decorated, attributes: {traceloop.entity.output: '{"outputs":[],"error":"timeout"}'}}
    expect:
      rows:
        - {span_id: wrapped, span_input: x, span_output: y}
        - {span_id: own, span_input: '{"inputs":"x","page":2}', span_output: '{"outputs":[],"error":"timeout"}'}
        - {span_id: decorated, span_output: '{"outputs":[],"error":"timeout"}'}
