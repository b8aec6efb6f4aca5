models:
  - name: int_span_tree
    description: One row per span, with its stage, its agent and its place in the trace.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [span_key]}

unit_tests:
  - name: a_stage_is_the_nearest_name_else_the_agent_else_the_branch
    description: A leaf directly under the root, and spans that name each other as parent, take the root's name.
    model: int_span_tree
    given:
      - input: ref('stg_spans')
        format: csv
        rows: |
          trace_id,span_key,parent_span_key,name,role,stage
          t,1,,root,,
          t,2,1,leaf,,
          t,3,1,branch,,
          t,4,3,invoke_agent helper,agent,
          t,5,4,call,,
          t,6,4,named,,draft
          t,7,6,call,,
          t,8,9,cycle,,
          t,9,8,cycle,,
    expect:
      format: csv
      rows: |
        span_key,stage
        1,root
        2,root
        3,branch
        4,helper
        5,helper
        6,draft
        7,draft
        8,root
        9,root
