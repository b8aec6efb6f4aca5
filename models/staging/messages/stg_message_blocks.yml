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

  - name: a_long_list_gives_the_same_blocks_wherever_it_is_cut
    description: >
      The first two are cut between their messages. The third has the separator inside a message, and the fourth was
      cut short after its first message, so each of those is parsed whole.
    model: stg_message_blocks
    given:
      - input: ref('stg_spans')
        format: sql
        rows: |
          select 't' as trace_id, span_key, 'llm' as role, replace(messages, 'LONG', repeat('x', 30000)) as input_messages
          from (values
            (1, '[{"role":"user","content":"LONG"},{"role":"assistant","content":"a"},{"role":"tool","content":"b"}]'),
            (2, '[{"role": "system", "content": "LONG"}, {"role": "user", "content": "a"}]'),
            (3, '[{"role":"user","content":"LONG","seen":[{},{"role":"tool"}]},{"role":"assistant","content":"a"}]'),
            (4, '[{"role":"user","content":"LONG"},{"role":"assistant","content":"a')
          ) as lists(span_key, messages)
    expect:
      rows:
        - {span_key: 1, kind: user, position: {section: 1, message: 1, part: 1}}
        - {span_key: 1, kind: assistant, position: {section: 1, message: 2, part: 1}}
        - {span_key: 1, kind: tool_result, position: {section: 1, message: 3, part: 1}}
        - {span_key: 2, kind: system, position: {section: 1, message: 1, part: 1}}
        - {span_key: 2, kind: user, position: {section: 1, message: 2, part: 1}}
        - {span_key: 3, kind: user, position: {section: 1, message: 1, part: 1}}
        - {span_key: 3, kind: assistant, position: {section: 1, message: 2, part: 1}}
        - {span_key: 4, kind: user, position: {section: 1, message: 1, part: 1}}
