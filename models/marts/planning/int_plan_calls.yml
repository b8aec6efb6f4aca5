models:
  - name: int_plan_calls
    description: One row per plan that a model made, with the totals of those calls.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [trace_id, plan_number]}
