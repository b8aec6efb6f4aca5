models:
  - name: int_distinct_calls
    description: One row per call, once twins in different traces are made one.

unit_tests:
  - name: the_kept_twin_takes_what_it_lacks
    description: Its own input left out the cache that only the twin knew of.
    model: int_distinct_calls
    given:
      - input: ref('int_calls')
        format: csv
        rows: |
          trace_id,call_number,input_tokens
          kept,2,25
          twin,1,100
      - input: ref('int_twins')
        rows:
          - {trace_id: twin, call_number: 1, kept_trace_id: kept, kept_call_number: 2, input_tokens: 100, cache_read_tokens: 75}
    expect:
      rows:
        - {trace_id: kept, input_tokens: 100, cache_read_tokens: 75}
