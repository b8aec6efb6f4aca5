models:
  - name: int_calls_5_merged
    description: >
      One row per call within its trace, with twins there made one, numbered in the order that they started.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [trace_id, call_number]}

unit_tests:
  - name: twins_merge_and_a_call_after_an_error_is_a_retry
    description: Two scopes saw one failure, and two spans share a response id. The first to start keeps its place.
    model: int_calls_5_merged
    given:
      - input: ref('int_calls_3_filled')
        format: csv
        rows: |
          trace_id,span_id,span_key,start_ns,end_ns,scope_name,emitter,is_error,response_id,input_tokens
          t,a,1,0,10,outer,outer,true,,
          t,b,2,1,9,inner,inner,true,,
          t,c,3,20,30,outer,outer,false,r1,
          t,d,4,21,29,inner,inner,false,r1,50
    expect:
      format: csv
      rows: |
        span_id,call_number,is_retry,input_tokens
        a,1,false,
        c,2,true,50
