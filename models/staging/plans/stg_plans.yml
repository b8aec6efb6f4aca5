models:
  - name: stg_plans
    description: One row per span that gave a plan, with its steps where they are known and always their number.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [span_key]}

unit_tests:
  - name: plans_are_found_in_each_form
    description: A count, a graph node's list, a to-do list, and the tools that follow an OTel plan span.
    model: stg_plans
    given:
      - input: ref('stg_spans')
        rows:
          - {trace_id: a, span_key: 1, plan_steps: "4"}
          - {trace_id: b, span_key: 2, is_graph_node: true, span_output: '{"plan": ["x", "y"]}'}
          - {trace_id: c, span_key: 3, tool: write_todos, span_input: '{"todos": [{"content": "x"}]}'}
          - {trace_id: d, span_key: 4, parent_span_key: 9, role: plan, is_error: false, start_ns: 1}
          - {trace_id: d, span_key: 5, parent_span_key: 9, role: tool, start_ns: 2}
          - {trace_id: d, span_key: 6, parent_span_key: 9, role: llm, start_ns: 3}
          - {trace_id: e, span_key: 7, plan_steps: several}
    expect:
      format: csv
      rows: |
        span_key,plan_steps
        1,4
        2,2
        3,1
        4,1
