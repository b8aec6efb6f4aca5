models:
  - name: tool_calls
    description: One row per tool call, decoded and alike for every convention. A hand-off is none.
    columns:
      - name: trace_id
        description: The run.
      - name: span_id
        description: Its span. NULL for a call that only the messages show.
      - name: stage
        description: The stage that it ran in.
      - name: tool
        description: The tool's name.
      - name: arguments
        description: What it was given.
      - name: result
        description: What it returned.
      - name: is_error
        description: Whether its status or its result says that it failed.
      - name: error
        description: The error's text.
      - name: is_repeat
        description: Whether an earlier call of the run had the same tool, arguments and result. NULL if those were not captured.
      - name: duration_ms
        description: How long it ran.
      - name: ts
        description: The start.
      - name: tool_number
        description: Its place among the run's tool calls and hand-offs.
      - name: call_number
        description: The model call that asked for it.

unit_tests:
  - name: the_same_question_with_the_same_answer_is_a_repeat
    description: The order of the keys does not matter. A poll whose answer changes is no repeat, and with no result nothing shows.
    model: tool_calls
    given:
      - input: source('raw', 'spans')
        rows:
          - {trace_id: t, span_id: a, name: x, start_ns: 1, status_code: 0, attributes: {tool.name: poll, input.value: '{"id": 1, "all": true}', output.value: waiting}}
          - {trace_id: t, span_id: b, name: x, start_ns: 2, status_code: 0, attributes: {tool.name: poll, input.value: '{"all":true,"id":1}', output.value: waiting}}
          - {trace_id: t, span_id: c, name: x, start_ns: 3, status_code: 0, attributes: {tool.name: poll, input.value: '{"all":true,"id":1}', output.value: "Error: gone"}}
          - {trace_id: t, span_id: d, name: x, start_ns: 4, status_code: 0, attributes: {tool.name: poll, input.value: '{"all":true,"id":1}'}}
    expect:
      format: csv
      rows: |
        span_id,result,error,is_repeat
        a,waiting,,false
        b,waiting,,true
        c,Error: gone,Error: gone,false
        d,,,
