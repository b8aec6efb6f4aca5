models:
  - name: finding_repeated_tool_calls
    description: One row per design whose runs call a tool again, with the same arguments, and get the same result.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, experiment, design]}
    columns:
      - name: subject
        description: The tool with the most repeats.
      - name: figure
        description: The share of tool calls that are repeats.
      - name: cost_usd
        description: The cost of the model calls that asked for them.

unit_tests:
  - name: tool_repeats_must_be_five_and_a_twentieth
    model: finding_repeated_tool_calls
    given:
      - input: ref('tool_usage')
        format: csv
        rows: |
          design,tool,calls,repeats,repeat_cost_usd
          loops,search,60,4,2
          loops,read,40,1,1
          few,search,10,4,1
          rare,search,101,5,1
    expect:
      rows:
        - {design: loops, figure: 0.05, cost_usd: 3, headline: "5 of 100 tool calls repeat an earlier one exactly, 4 of them to `search`"}
