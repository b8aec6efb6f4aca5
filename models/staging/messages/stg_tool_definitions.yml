models:
  - name: stg_tool_definitions
    description: One row per tool that a span offered. An agent span may give only the name.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [span_key, tool, definition]}

unit_tests:
  - name: definitions_are_compact_json
    description: Spaces between a definition's tokens are not sent to the model.
    model: stg_tool_definitions
    given:
      - input: ref('stg_spans')
        rows:
          - {span_key: 1, role: llm, tool_definitions: '[{"function": {"name": "search"}}]'}
          - {span_key: 2, role: agent, agent_tools: '["refund"]'}
    expect:
      rows:
        - {tool: search, definition: '{"function":{"name":"search"}}'}
        - {tool: refund, definition: null}
