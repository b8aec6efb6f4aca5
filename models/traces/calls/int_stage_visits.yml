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
          t,8,3,6,
          t,9,3,7,
      - input: ref('int_span_tree')
        format: csv
        rows: |
          span_key,stage,is_judge
          1,graph,false
          2,one,false
          3,two,false
          8,two,false
          9,two,false
      - input: ref('int_trace_calls')
        format: csv
        rows: |
          trace_id,stage,span_key,call_number,reply_span_key
          t,two,8,1,8
          t,two,9,2,9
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

  - name: workers_side_by_side_each_give_their_own_reply
    description: Both have started before either calls its model, and the first calls it from a step of its own.
    model: int_stage_visits
    given:
      - input: ref('stg_spans')
        format: csv
        rows: |
          trace_id,span_key,parent_span_key,start_ns,end_ns
          t,1,,1,9
          t,2,,2,9
          t,3,1,3,8
          t,4,3,4,8
          t,5,2,5,8
      - input: ref('int_span_tree')
        format: sql
        rows: select unnest([1, 2, 3, 4, 5]) as span_key, 'work' as stage, false as is_judge
      - input: ref('int_trace_calls')
        format: csv
        rows: |
          trace_id,stage,span_key,start_ns,call_number,reply_span_key
          t,work,4,4,1,4
          t,work,5,5,2,5
      - input: ref('stg_replies')
        format: csv
        rows: |
          span_key,reply
          4,north
          5,south
    expect:
      format: csv
      rows: |
        span_key,output
        1,north
        2,south

  - name: a_stage_keeps_its_reply_after_one_within_it_has_used_its_name
    description: The writer asks a checker, which has a writer of its own, and then answers.
    model: int_stage_visits
    given:
      - input: ref('stg_spans')
        format: csv
        rows: |
          trace_id,span_key,parent_span_key,start_ns
          t,1,,1
          t,2,1,2
          t,3,2,3
          t,4,1,9
      - input: ref('int_span_tree')
        format: sql
        rows: select unnest([1, 2, 3, 4]) as span_key, unnest(['write', 'check', 'write', 'write']) as stage, false as is_judge
      - input: ref('int_trace_calls')
        format: csv
        rows: |
          trace_id,stage,span_key,start_ns,call_number,reply_span_key
          t,write,3,3,1,3
          t,write,4,9,2,4
      - input: ref('stg_replies')
        format: csv
        rows: |
          span_key,reply
          3,aside
          4,answer
    expect:
      format: csv
      rows: |
        span_key,output
        1,answer
        2,
        3,aside
