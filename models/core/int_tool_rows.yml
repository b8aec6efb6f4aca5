models:
  - name: int_tool_rows
    description: One row per tool call or hand-off, without its text.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [trace_id, tool_number]}
          config: {tags: [by_trace]}
