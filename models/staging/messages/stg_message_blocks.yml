models:
  - name: stg_message_blocks
    description: One row per part of a message that a call was sent or gave back, in any provider's dialect.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [span_key, direction, position]}
          config: {severity: warn}

unit_tests:
  - name: each_dialect_gives_the_same_blocks
    description: JSON that was cut short is one block with no text.
    model: stg_message_blocks
    given:
      - input: ref('stg_spans')
        rows:
          - {span_key: 1, role: llm, input_messages: '[{"role":"tool","parts":[{"type":"tool_call_response","response":"42"}]}]'}
          - {span_key: 2, role: llm, input_messages: '[{"role":"tool","content":"42"}]'}
          - {span_key: 3, role: llm, input_messages: '[{"role":"user","content":[{"type":"tool_result","content":"42"}]}]'}
          - {span_key: 4, role: llm, input_messages: '[{"role":"user","content":[{"type":"image_url"}]}]'}
          - {span_key: 5, role: llm, input_messages: '[{"role":"user","content":"Hel'}
    expect:
      format: csv
      rows: |
        span_key,kind
        1,tool_result
        2,tool_result
        3,tool_result
        4,media
        5,user
