models:
  - name: int_tool_calls
    description: >
      One row per tool call: a tool span or, in a run with none, each distinct tool result that a call was sent.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [trace_id, tool_number]}

unit_tests:
  - name: with_no_tool_spans_each_distinct_result_is_a_call
    description: The loop sends the first result twice.
    model: int_tool_calls
    given:
      - input: ref('int_trace_calls')
        format: csv
        rows: |
          trace_id,input_span_key,call_number,start_ns
          t,1,1,10
          t,2,2,20
      - input: ref('stg_message_blocks')
        format: csv
        rows: |
          trace_id,span_key,direction,kind,tool,tool_call_id
          t,1,input,tool_call,search,x
          t,1,input,tool_result,,x
          t,2,input,tool_result,,x
          t,2,input,tool_result,,y
    expect:
      rows:
        - {tool: search}
        - {tool: (unnamed)}

  - name: a_tool_in_messages_has_the_role_that_its_span_would
    description: One is listed twice and is one hand-off. The other is listed as no tool at all.
    model: int_tool_calls
    given:
      - input: ref('span_roles')
        rows:
          - {matches: tool, value: AskExpert, role: handoff}
          - {matches: tool, value: askexpert, role: handoff}
          - {matches: tool, value: step, role: chain}
      - input: ref('int_tools_2_messages')
        rows: [{trace_id: t, tool: AskExpert, has_run: true}, {trace_id: t, tool: step, has_run: true}]
    expect:
      rows: [{tool: AskExpert, is_handoff: true}]
