models:
  - name: int_stage_outputs
    description: >
      One row per run and stage that gave an output, with how much of it the stages on either side also gave.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [trace_id, stage]}

unit_tests:
  - name: survival_looks_forward_and_restated_back
    description: Ten of the first stage's twenty characters open the second's fifteen.
    model: int_stage_outputs
    overrides:
      vars: {shingle_chars: 8}
    given:
      - input: ref('int_stage_visits')
        format: csv
        rows: |
          trace_id,stage,end_ns,output,is_wrapper
          t,one,1,0123456789abcdefghij,false
          t,two,2,abcdefghijVWXYZ,false
    expect:
      format: csv
      rows: |
        stage,output_chars,survived_chars,restated_chars
        one,20,10,
        two,15,,10
