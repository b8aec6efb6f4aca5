models:
  - name: int_trace_times
    description: >
      One row per trace with a usable clock: when it ran, and for how much of that a model or a tool was at work.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [trace_id]}

unit_tests:
  - name: overlaps_count_once_and_retries_not_at_all
    description: >
      The model runs from 10 to 40, and a tool from 30 to 50, which keeps the overlap. The span that ends before it
      starts is left out.
    model: int_trace_times
    given:
      - input: ref('stg_spans')
        format: csv
        rows: |
          trace_id,span_key,start_ns,end_ns
          t,1,0,100
          t,2,900,800
      - input: ref('int_trace_calls')
        format: csv
        rows: |
          trace_id,start_ns,end_ns,is_retry
          t,10,40,false
          t,60,90,true
      - input: ref('int_tool_calls')
        rows:
          - {trace_id: t, start_ns: 30, end_ns: 50, is_handoff: false}
    expect:
      rows:
        - {end_ns: 100, model_ns: 20, tool_ns: 20}
