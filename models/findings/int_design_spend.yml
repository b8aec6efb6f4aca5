models:
  - name: int_design_spend
    description: One row per design, with what a finding's money is measured against.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, experiment, design]}
