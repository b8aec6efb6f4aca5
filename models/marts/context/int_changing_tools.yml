models:
  - name: int_changing_tools
    description: One row per workload and tool that some run shows to give another answer to the same arguments.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, tool]}
