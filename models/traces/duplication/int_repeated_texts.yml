models:
  - name: int_repeated_texts
    description: One row per answered call and text that it was sent, with how much of that text the run had sent before.

unit_tests:
  - name: text_is_found_at_any_offset
    description: Twelve characters come back behind a new opening, in another stage. A failed call sends nothing.
    model: int_repeated_texts
    overrides:
      vars: {shingle_chars: 8}
    given:
      - input: ref('int_trace_calls')
        format: csv
        rows: |
          trace_id,span_key,input_span_key,call_number,stage,is_error
          t,1,1,1,one,true
          t,2,2,2,one,false
          t,3,3,3,two,false
      - input: ref('stg_spans')
        rows:
          - {trace_id: t, span_key: 1, role: llm, input_messages: [{content: abcdefghijkl}]}
          - {trace_id: t, span_key: 2, role: llm, input_messages: [{content: abcdefghijkl}]}
          - {trace_id: t, span_key: 3, role: llm, input_messages: [{content: xyzabcdefghijkl}]}
    expect:
      format: csv
      rows: |
        call_number,duplicated_chars,cross_stage_chars
        2,0,0
        3,12,12
