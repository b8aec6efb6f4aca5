models:
  - name: stg_message_documents
    description: One row per piece of a call's messages that is not already a JSON list of messages, made into one.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [span_key, direction, section]}

unit_tests:
  - name: a_whole_request_gives_its_messages_and_system_prompt
    description: The system prompt is section 0, so it comes first.
    model: stg_message_documents
    given:
      - input: ref('stg_spans')
        rows:
          - {span_key: 1, role: llm, span_input: '{"system":"Be brief.","messages":[{"role":"user","content":"Hi"}]}'}
    expect:
      rows:
        - {direction: input, section: 0, messages: '[{"role":"system","content":"Be brief."}]'}
        - {direction: input, section: 1, messages: '[{"role":"user","content":"Hi"}]'}
