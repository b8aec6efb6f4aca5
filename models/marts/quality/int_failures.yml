models:
  - name: int_failures
    description: One row per run that did not succeed, with what the project's table of classes says of its failure.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [trace_id]}

unit_tests:
  - name: a_failure_is_silent_by_the_table_or_by_its_claim
    description: The table overrules the run's own outcome.
    model: int_failures
    given:
      - input: ref('windowed_runs')
        format: csv
        rows: |
          trace_id,succeeded,outcome,failure_class
          listed,false,failed,Wrong_PO
          claimed,false,completed,
          open,false,halted,
          fine,true,completed,
      - input: ref('failure_classes')
        rows:
          - {failure_class: wrong_po, is_silent: true}
    expect:
      format: csv
      rows: |
        trace_id,is_silent
        listed,true
        claimed,true
        open,false
