models:
  - name: stg_flattened_blocks
    description: >
      One row per message part that an emitter spread over numbered attributes, as OpenInference and OpenLLMetry do.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [span_key, direction, position]}
          config: {severity: warn}

unit_tests:
  - name: text_given_whole_and_in_parts_counts_once
    description: The reply is in both `content` and `contents`.
    model: stg_flattened_blocks
    given:
      - input: ref('stg_spans')
        rows:
          - {span_key: 1, role: llm, flattened: [{key: llm.output_messages.0.message.content, value: Hi}, {key: llm.output_messages.0.message.contents.0.message_content.text, value: Hi}]}
          - {span_key: 2, role: llm, flattened: [{key: gen_ai.prompt.10.role, value: tool}, {key: gen_ai.prompt.10.content, value: "42"}]}
    expect:
      rows:
        - {span_key: 1, direction: output, kind: text, text: Hi}
        - {span_key: 2, direction: input, kind: tool_result, text: "42"}
