models:
  - name: int_arms
    description: >
      One row per run and way that it can be compared: by design, by design within its class, and by each factor.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [trace_id, kind, subject]}

unit_tests:
  - name: a_factor_is_compared_within_the_other_factors
    description: The run is an arm of its design, and one of each factor.
    model: int_arms
    given:
      - input: ref('int_task_runs')
        rows:
          - {design: d, factors: {prompt: new, tools: few}}
    expect:
      rows:
        - {kind: design, arm: d, cell: ""}
        - {kind: factor, arm: new, cell: '[{"key":"tools","value":"few"}]'}
        - {kind: factor, arm: few, cell: '[{"key":"prompt","value":"new"}]'}
