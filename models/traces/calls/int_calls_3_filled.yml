models:
  - name: int_calls_3_filled
    description: >
      One row per call as far as nesting can tell: the innermost span with usage, filled in from the spans around it.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [span_key]}

unit_tests:
  - name: the_innermost_usage_counts_and_borrows_the_model
    description: The agent and the wrapper repeat the 100. The call under the tool is unrelated, and counts too.
    model: int_calls_3_filled
    given:
      - input: ref('stg_spans')
        format: csv
        rows: |
          trace_id,span_id,span_key,parent_span_key,role,has_counts,input_tokens,request_model,is_error
          t,agent,1,,agent,true,100,,false
          t,wrapper,2,1,llm,true,100,large,false
          t,inner,3,2,llm,true,100,,false
          t,tool,4,3,tool,false,,,false
          t,under_tool,5,4,llm,true,7,small,false
    expect:
      format: csv
      rows: |
        span_id,input_tokens,model
        inner,100,large
        under_tool,7,small
