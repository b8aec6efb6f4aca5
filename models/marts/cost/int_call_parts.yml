models:
  - name: int_call_parts
    description: One row per day on which runs started, design, weight, stage, model, how its calls ended and what they lack.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [day, workload, experiment, design, stage, model, lacks_tokens, lacks_cost, unmeasured_reason, is_error, error_kind, finish_reason, sampling_weight]}
