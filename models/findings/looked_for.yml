models:
  - name: looked_for
    description: One row per thing that the built-in findings look for, with whether the data was enough to show it.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [topic]}
    columns:
      - name: topic
        description: What is looked for.
      - name: was_enough
        description: Whether any design had enough data to show it.
      - name: needs
        description: How much that takes.
      - name: what
        description: Of what.
      - name: has
        description: The most that one design has.

unit_tests:
  - name: counts_need_one_run_and_rates_need_thirty
    model: looked_for
    given:
      - input: ref('windowed_runs')
        rows: [{tool_calls: 2, cache_read_tokens: 0, plan_steps: 1}]
    expect:
      format: csv
      rows: |
        topic,was_enough,has
        cache misses,true,1
        failing tools,true,1
        repeated requests and large tool results,false,0
        repeated tool calls,false,0
        jumps in spend,false,0
        unused tools,false,0
        stages that repeat each other,false,0
        needless plans,false,1
        silent failures,false,0
        idle flags,false,0
        a better design,false,0
        a worse release,false,0
