models:
  - name: stg_usage
    description: One row per span that is a model call or reports usage, with each count as it was reported.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [span_key]}

unit_tests:
  - name: an_attribute_beats_the_providers_details
    description: The first span's own 5 wins. The second has only the provider's 60, which its input leaves out.
    model: stg_usage
    given:
      - input: ref('stg_spans')
        rows:
          - {span_key: 1, role: llm, cache_read_tokens: "5", provider_metadata: {openai: {cachedPromptTokens: 60}}}
          - {span_key: 2, role: llm, provider_metadata: {anthropic: {cacheReadInputTokens: 60}}}
    expect:
      rows:
        - {span_key: 1, cache_read_tokens: 5}
        - {span_key: 2, cache_read_tokens: 60}
