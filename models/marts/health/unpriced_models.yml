models:
  - name: unpriced_models
    description: One row per design, model and reason that its calls have no cost.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, experiment, design, model, reason]}
    columns:
      - name: model
        description: The model that answered, or else the one asked for.
      - name: reason
        description: "`no price` or `no usage`."
      - name: calls
        description: Its calls with no cost.
      - name: input_tokens
        description: Their input.

unit_tests:
  - name: a_call_lacks_a_price_or_usage
    description: The priced call is in no row.
    model: unpriced_models
    given:
      - input: ref('windowed_runs')
        rows:
          - {trace_id: t}
      - input: ref('llm_calls')
        format: csv
        rows: |
          trace_id,model,input_tokens,output_tokens,cost_usd
          t,ours,5,5,
          t,known,,,
          t,known,5,5,1
    expect:
      format: csv
      rows: |
        model,reason
        ours,no price
        known,no usage
