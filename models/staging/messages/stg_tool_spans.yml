models:
  - name: stg_tool_spans
    description: One row per span of a tool or a hand-off, with its arguments and result out of their emitter's wrapping.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [span_key]}

unit_tests:
  - name: a_result_comes_out_of_its_wrapping
    description: LangChain's message, MCP's parts, and Strands' event.
    model: stg_tool_spans
    given:
      - input: ref('stg_spans')
        rows:
          - {span_key: 1, tool: t, is_error: false, span_output: {type: tool, data: {content: late, status: error, tool_call_id: c}}}
          - {span_key: 2, tool: t, is_error: false, tool_result: {content: [{type: text, text: gone}], isError: true}}
          - {span_key: 3, tool: t, is_error: false, events: [{name: gen_ai.choice, attributes: '{"message": [{"text": "fine"}]}'}]}
    expect:
      rows:
        - {result: late, is_error: true}
        - {result: gone, is_error: true}
        - {result: fine, is_error: false}
