models:
  - name: stg_attribute_layouts
    description: One row per distinct list of attribute keys, with the position in it of each field.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [layout]}

unit_tests:
  - name: the_first_alias_is_read
    description: The newer name is second in the list and has the lower priority.
    model: stg_attribute_layouts
    given:
      - input: source('raw', 'spans')
        rows:
          - {trace_id: t, span_id: a, attributes: {gen_ai.usage.prompt_tokens: 1, gen_ai.usage.input_tokens: 2}}
    expect:
      rows:
        - {input_tokens_at: 2, output_tokens_at: null}
