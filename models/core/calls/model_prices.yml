models:
  - name: model_prices
    description: >
      One row per model that was called and stretch of dates, hours and input sizes over which its price holds.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [model, request_model, provider, server_address, service_tier, valid_from, from_second, above_input_tokens]}
    columns:
      - name: model
        description: The model that answered, or else the one asked for.
      - name: request_model
        description: The model asked for.
      - name: provider
        description: The provider, as the emitter names it.
      - name: service_tier
        description: The provider's tier, such as `flex`.
      - name: priced_as
        description: The entry that matched, in the catalogue or in `spanhouse.toml`.
      - name: valid_from
        description: The first UTC day of the price.
      - name: valid_until
        description: The day after its last.
      - name: from_second
        description: The second of the UTC day from which it holds.
      - name: until_second
        description: The second at which it stops.
      - name: above_input_tokens
        description: The price holds for calls that have more input tokens than this.
      - name: up_to_input_tokens
        description: The price holds for calls that have no more input tokens than this.
      - name: input_usd
        description: Per million input tokens that are not cached.
      - name: output_usd
        description: Per million output tokens.
      - name: cache_read_usd
        description: Per million read from the cache. NULL means the input price.
      - name: cache_write_usd
        description: Per million written to the cache. NULL means the input price.
      - name: cache_write_1h_usd
        description: Per million written for an hour. NULL means the price of a write.
      - name: server_address
        description: The host or URL that was called.
      - name: source
        description: "`project` or `catalog`."
      - name: context_tokens
        description: The model's context window, from the catalogue.
      - name: request_usd
        description: USD for each request, beside its tokens.
      - name: output_reasoning_usd
        description: USD per million reasoning tokens, if they have a price of their own.
      - name: input_audio_usd
        description: USD per million tokens of audio input, if they have a price of their own.
      - name: input_image_usd
        description: USD per million tokens of image input, if they have a price of their own.
      - name: input_video_usd
        description: USD per million tokens of video input, if they have a price of their own.
      - name: cache_audio_read_usd
        description: USD per million tokens of cached audio, if they have a price of their own.
      - name: cache_image_read_usd
        description: USD per million tokens of cached image input, if they have a price of their own.
      - name: output_audio_usd
        description: USD per million tokens of audio output, if they have a price of their own.
      - name: output_image_usd
        description: USD per million tokens of image output, if they have a price of their own.
      - name: output_video_usd
        description: USD per million tokens of video output, if they have a price of their own.

unit_tests:
  - name: a_prefixed_id_is_found_and_an_unknown_one_has_no_row
    description: The provider field misleads, as it often does.
    model: model_prices
    given:
      - input: ref('int_called_models')
        rows:
          - {model: anthropic/claude-3-haiku, provider: langchain}
          - {model: our-own}
    expect:
      rows:
        - {model: anthropic/claude-3-haiku, input_usd: 0.25, output_usd: 1.25}
