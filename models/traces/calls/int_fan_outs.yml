models:
  - name: int_fan_outs
    description: >
      One row per trace that dispatched workers: the most that it sent out together, and the slowest of those.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [trace_id]}

unit_tests:
  - name: workers_are_declared_or_side_by_side
    description: Stages that follow one another are no fan-out.
    model: int_fan_outs
    given:
      - input: ref('stg_spans')
        rows:
          - {trace_id: declared, span_type: worker, start_ns: 0, end_ns: 7}
      - input: ref('int_stage_visits')
        format: csv
        rows: |
          trace_id,outer_stage,span_id,start_ns,end_ns
          parallel,root,a,0,5
          parallel,root,b,1,9
          parallel,root,c,9,30
          serial,root,a,0,5
          serial,root,b,5,9
    expect:
      format: csv
      rows: |
        trace_id,fan_out,slowest_worker_ns
        declared,1,7
        parallel,2,8
