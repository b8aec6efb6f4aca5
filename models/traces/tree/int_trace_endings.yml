models:
  - name: int_trace_endings
    description: One row per trace, saying how its spans show that it ended.

unit_tests:
  - name: only_an_error_on_the_last_chain_ends_a_run
    description: One run recovered from its error, and the other's root hides it.
    model: int_trace_endings
    given:
      - input: ref('stg_spans')
        format: csv
        rows: |
          trace_id,span_id,span_key,parent_span_key,start_ns,end_ns,is_error
          recovered,root,1,,0,9,false
          recovered,a,2,1,1,2,true
          recovered,b,3,1,3,4,false
          hidden,root,4,,0,9,false
          hidden,a,5,4,1,2,false
          hidden,b,6,4,3,4,true
    expect:
      format: csv
      rows: |
        trace_id,inferred_outcome
        recovered,completed
        hidden,failed
