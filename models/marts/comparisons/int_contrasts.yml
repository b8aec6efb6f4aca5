models:
  - name: int_contrasts
    description: One row per pair of arms, in one order only.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [contrast_id]}

unit_tests:
  - name: levels_that_share_no_cell_are_confounded
    description: The prompt changed only together with the tools.
    model: int_contrasts
    given:
      - input: ref('int_task_runs')
        rows:
          - {workload: w, experiment: e, design: a, factors: {prompt: old, tools: all}}
          - {workload: w, experiment: e, design: b, factors: {prompt: new, tools: few}}
    expect:
      format: csv
      rows: |
        kind,is_confounded
        design,false
        factor,true
        factor,true
