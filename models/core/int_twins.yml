models:
  - name: int_twins
    description: One row per call that another trace reported first, with what it can supply to that report.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [trace_id, span_id]}

unit_tests:
  - name: failed_calls_pair_across_traces_only_if_one_is_alone
    description: Two runs that merely fail together are not twins, and one lone span pairs only once.
    model: int_twins
    given:
      - input: ref('int_calls')
        format: csv
        rows: |
          trace_id,span_id,start_ns,end_ns,scope_name,emitter,is_error,is_alone,has_twin,response_id
          run1,a,0,10,chain,chain,true,false,false,
          lone,b,1,9,client,client,true,true,false,
          run2,c,5,30,chain,chain,true,false,false,
          run3,d,6,31,client,client,true,false,false,
          run4,e,50,60,chain,chain,false,false,false,r1
          run5,f,51,59,client,client,false,false,false,r1
    expect:
      format: csv
      rows: |
        trace_id,kept_trace_id
        lone,run1
        run5,run4
