models:
  - name: call_health
    description: One row per design, stage and model, with how its calls ended and how long they took.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, experiment, design, stage, model]}
    columns:
      - name: stage
        description: The stage.
      - name: calls
        description: Its calls.
      - name: errors
        description: Those that failed.
      - name: error_rate
        description: The share of calls that failed.
      - name: content_filter_rate
        description: The share of calls that failed with the `error_kind` `content_filter`.
      - name: rate_limit_rate
        description: The share of calls that failed with the `error_kind` `rate_limit`.
      - name: context_overflow_rate
        description: The share of calls that failed with the `error_kind` `context_overflow`.
      - name: auth_rate
        description: The share of calls that failed with the `error_kind` `auth`.
      - name: timeout_rate
        description: The share of calls that failed with the `error_kind` `timeout`.
      - name: server_rate
        description: The share of calls that failed with the `error_kind` `server`.
      - name: replies
        description: The calls that have a `finish_reason`.
      - name: truncated_replies
        description: Those that ended at the length limit.
      - name: estimated_replies
        description: The replies in the traffic, allowing for sampling.
      - name: stop_rate
        description: The share of replies that the model ended itself.
      - name: tool_call_rate
        description: The share that ended to call a tool.
      - name: length_rate
        description: The share that ended at the length limit.
      - name: filtered_rate
        description: The share that a content filter ended.
      - name: truncated_tokens_max
        description: The most output of a reply that ended at the length limit.
      - name: duration_ms_p50
        description: The median time of the calls that did not fail.
      - name: duration_ms_p95
        description: The 95th percentile of the same.
      - name: first_token_ms_p50
        description: Their median time to the first token.
      - name: first_token_ms_p95
        description: The 95th percentile of the same.
      - name: context_share_max
        description: The most of the model's context window that a call filled.

unit_tests:
  - name: endings_are_shares_of_replies_and_errors_of_calls
    description: One of four calls fails, and one of the two that say how they ended is cut off. The failure's time is left out.
    model: call_health
    given:
      - input: ref('windowed_runs')
        rows: [{trace_id: t}]
      - input: ref('llm_calls')
        format: csv
        rows: |
          trace_id,is_error,error_kind,finish_reason,duration_ms
          t,true,rate_limit,,1
          t,false,,length,900
          t,false,,stop,200
          t,false,,,300
    expect:
      rows: [{rate_limit_rate: 0.25, timeout_rate: 0, length_rate: 0.5, duration_ms_p50: 300, duration_ms_p95: 900}]
