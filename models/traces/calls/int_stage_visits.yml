models:
  - name: int_stage_visits
    description: One row per span at which a stage begins, with what that stage was given and what it gave.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [span_key]}

unit_tests:
  - name: a_stage_gives_its_output_or_else_its_last_reply
    description: The root only holds the others.
    model: int_stage_visits
    given:
      - input: ref('stg_spans')
        format: csv
        rows: |
          trace_id,span_key,parent_span_key,start_ns,span_output
          t,1,,0,state
          t,2,1,1,stated
          t,3,1,5,
      - input: ref('int_span_tree')
        format: csv
        rows: |
          span_key,stage,is_judge
          1,graph,false
          2,one,false
          3,two,false
      - input: ref('int_trace_calls')
        format: csv
        rows: |
          trace_id,stage,start_ns,call_number,reply_span_key
          t,two,6,1,8
          t,two,7,2,9
      - input: ref('stg_replies')
        format: csv
        rows: |
          span_key,reply
          8,early
          9,last
    expect:
      format: csv
      rows: |
        stage,output,is_wrapper
        graph,state,true
        one,stated,false
        two,last,false

  - name: of_visits_that_start_together_the_last_to_end_has_the_reply
    description: The two traces list their visits in opposite orders.
    model: int_stage_visits
    given:
      - input: ref('stg_spans')
        format: csv
        rows: |
          trace_id,span_key,start_ns,end_ns
          t,1,1,4
          t,2,1,9
          u,4,1,9
          u,3,1,4
      - input: ref('int_span_tree')
        format: sql
        rows: select unnest([1, 2, 4, 3]) as span_key, 'work' as stage, false as is_judge
      - input: ref('int_trace_calls')
        format: csv
        rows: |
          trace_id,stage,start_ns,call_number,reply_span_key
          t,work,2,1,8
          u,work,2,1,8
      - input: ref('stg_replies')
        rows:
          - {span_key: 8, reply: done}
    expect:
      format: csv
      rows: |
        span_key,output
        1,
        2,done
        3,
        4,done
