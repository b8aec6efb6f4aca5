models:
  - name: int_sent_blocks
    description: One row per block that an answered call was sent, with how much of it the run had sent before.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [span_key, position]}
          config: {severity: warn}
      - expression_is_true:
          arguments: {expression: "cross_stage_chars <= duplicated_chars and duplicated_chars <= chars"}

unit_tests:
  - name: text_is_found_at_any_offset
    description: Twelve characters come back behind a new opening, in another stage. A failed call sends nothing.
    model: int_sent_blocks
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
        span_key,chars,duplicated_chars,cross_stage_chars
        2,12,0,0
        3,15,12,12
