models:
  - name: llm_calls
    description: One row per request to a model, counted once and priced.
    guide:
      joins: {runs: [trace_id], spans: [trace_id, span_id]}
      notes:
        - Count calls, tokens and money here and not in `spans`, where one call may be reported several times. Failed calls are included.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [trace_id, span_id]}
    columns:
      - name: stage
        description: The stage.
      - name: ts
        description: The start.
      - name: call_number
        description: Its place among the run's calls, by start.
      - name: requests
        description: How many requests the row stands for. It is 1, unless usage was reported only by a span around several calls.
      - name: is_error
        description: Whether it failed.
      - name: is_retry
        description: Whether it has a `retry.reason`, or follows a failed call by the same stage and agent.
      - name: retry_reason
        description: Its `retry.reason`.
      - name: is_recovery
        description: Whether it started at or after the run's first re-plan.
      - name: plan_number
        description: The plan that it was made to write, from 1.
      - name: input_tokens
        description: Input, with cache reads and writes.
      - name: output_tokens
        description: Output, with reasoning.
      - name: cache_read_tokens
        description: Input read from the cache.
      - name: cache_write_tokens
        description: Input written to the cache.
      - name: cache_write_1h_tokens
        description: The part of `cache_write_tokens` that was written to be kept for an hour.
      - name: reasoning_tokens
        description: Output spent on reasoning.
      - name: cost_usd
        description: Its cost at the prices of its date, or else as reported. 0 if a response cache answered, or if it failed before any output. NULL if it has no price or usage.
        data_tests:
          - accepted_range: {min_value: 0}
      - name: input_cost_usd
        description: The part of the cost that is for input which was not cached.
      - name: output_cost_usd
        description: The part of the cost that is for output.
      - name: cache_read_cost_usd
        description: The part of the cost that is for cache reads.
      - name: cache_write_cost_usd
        description: The part of the cost that is for cache writes.
      - name: duplicated_tokens
        description: >
          Input that an earlier call of the run was sent. NULL if it failed or its input was not wholly captured.
      - name: cross_stage_tokens
        description: The duplicated tokens that another stage had been sent.
      - name: duplicated_cost_usd
        description: What the duplicated tokens cost, net of the cache.
      - name: cost_source
        description: "`project`, `catalog` or `reported`. A reported cost has no parts."
      - name: reported_cost_usd
        description: The charge that the span reports, whatever the source of its cost.
      - name: is_cached_reply
        description: Whether a response cache answered, so that no model ran.
      - name: service_tier
        description: The tier at which it was served, or else the one asked for.
      - name: media_tokens
        description: The audio, image and video tokens within its input, cache reads and output. NULL if it has none.
      - name: input_chars
        description: The characters of its input, if that is measured.
      - name: duplicated_chars
        description: The input characters that an earlier call of the run had already been sent.
      - name: cross_stage_chars
        description: The duplicated characters that another stage had been sent.
      - name: unmeasured_reason
        description: "Why an answered call's input is not measured: `not captured`, `cut short`, `withheld or not text`, `kept by the provider`, `history erased` or `too large`."
      - name: is_repeat
        description: Whether an earlier call of the run had already answered exactly the same input. NULL if its input is not measured.
      - name: composition
        description: The characters of its input, by kind of block and tool.
      - name: unlogged_tokens
        description: The part of its input that a transcript leaves out, such as the system prompt and the tools. It is an estimate.
      - name: is_output_estimated
        description: Whether a log's count of the output was a placeholder, so that `output_tokens` is estimated from the reply's text.
      - name: duration_ms
        description: How long it took. NULL if a log does not say.
      - name: first_token_ms
        description: How long it took to begin its reply, where the emitter says so.
      - name: context_share
        description: Its input, as a share of the model's context window in the price catalogue.
      - name: finish_reason
        description: "Why the model stopped: `stop`, `tool_call`, `length`, `content_filter` or `other`."
      - name: error_kind
        description: "Why it failed: `rate_limit`, `context_overflow`, `timeout`, `server`, `content_filter`, `auth` or `other`. NULL if the span does not say."

unit_tests:
  - name: each_kind_of_token_has_its_price
    description: >
      200 x 1 + 600 x 0.1 + 150 x 1.25 + 50 x 2 + 100 x 5 is 1,047.5 millionths. Of 700 duplicates, 600 are cached and
      cost 60; the other 100 are a quarter of the remaining 487.5.
    model: llm_calls
    given:
      - input: ref('int_distinct_calls')
        format: csv
        rows: |
          span_id,model,start_ns,is_error,input_tokens,output_tokens,cache_read_tokens,cache_write_tokens,cache_write_1h_tokens,input_chars,duplicated_chars,requests,is_judge
          priced,m,0,false,1000,100,600,200,50,10,7,1,false
          unknown,other,0,false,1000,100,,,,,,1,false
          failed,m,0,true,,,,,,,,1,false
      - input: ref('model_prices')
        format: csv
        rows: |
          model,valid_from,valid_until,from_second,until_second,above_input_tokens,up_to_input_tokens,input_usd,output_usd,cache_read_usd,cache_write_usd,cache_write_1h_usd
          m,1900-01-01,2100-01-01,0,86400,-1,5000,1,5,0.1,1.25,2
    expect:
      format: csv
      rows: |
        span_id,cost_usd,duplicated_cost_usd
        priced,0.0010475,0.000181875
        unknown,,
        failed,0,
