models:
  - name: stg_blocks
    description: One row per distinct block of a trace, with the places that hold it.

unit_tests:
  - name: each_form_gives_the_same_text_once
    description: >
      The first call repeats its message, the second gives its text both whole and in parts, and the third is a whole
      request. Spaces between a definition's tokens are not sent to the model.
    model: stg_blocks
    given:
      - input: ref('stg_spans')
        rows:
          - {span_key: 1, role: llm, input_messages: [{role: tool, content: '{"at": "caf\u00e9"}'}, {role: tool, content: '{"at": "caf\u00e9"}'}]}
          - {span_key: 2, role: llm, flattened: [{key: llm.output_messages.0.message.content, value: Hi}, {key: llm.output_messages.0.message.contents.0.message_content.text, value: Hi}]}
          - {span_key: 3, role: llm, span_input: '{"system": "Be brief.", "messages": [{"role": "human", "content": "Why?"}], "tools": [{"name": "look"}]}'}
    expect:
      rows:
        - {role: tool, kind: tool_result, text: '{"at":"café"}'}
        - {role: null, kind: text, text: Hi}
        - {role: system, kind: text, text: Be brief.}
        - {role: user, kind: text, text: "Why?"}
        - {role: system, kind: tool_definition, text: '{"name":"look"}'}
