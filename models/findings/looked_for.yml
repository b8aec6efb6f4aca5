models:
  - name: looked_for
    description: One row per thing that the findings look for, with whether the data was enough to show it.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [topic]}
    columns:
      - name: topic
        description: What is looked for.
      - name: was_enough
        description: Whether any design had enough data to show it.
      - name: needs
        description: How much data it takes to show it, counted in `what`.
      - name: what
        description: What `needs` and `has` are counts of.
      - name: has
        description: The most such data that any one design has.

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
        input that is re-sent across stages,false,0
        needless plans,false,1
        silent failures,false,0
        idle flags,false,0
        a better design,false,0
        a worse release,false,0
        runaway runs,false,0
        long conversations,false,0
        regressions,false,0
        truncated replies,false,0
        slow steps,false,0
        slow segments and failing segments,false,0
        causes of failure,false,0

  - name: enough_is_what_the_finding_needs
    description: >
      With 30 scores in 1,000 runs, 5% cannot be known to fail, but with 6 in 40 they can. Scored tasks are an evaluation.
      A stage's output is compared though no messages were captured.
    model: looked_for
    given:
      - input: ref('windowed_runs')
        format: sql
        rows: |
          select design, 'production' as experiment, if(n < scored, 1, null) as score, task_id
          from (values ('thin', 1000, 30, null), ('small', 40, 6, null), ('tasks', 50, 50, 't')) as d (design, runs, scored, task_id),
            range(1000) as r (n)
          where n < runs
      - input: ref('stage_summary')
        rows: [{calls: 35, runs_with_output: 35, restated: 0}, {calls: 90, runs_with_output: 90}]
    expect:
      format: csv
      rows: |
        topic,has
        silent failures,40
        stages that repeat each other,35
        input that is re-sent across stages,0
        cache misses,0
        failing tools,0
        repeated requests and large tool results,0
        repeated tool calls,0
        jumps in spend,0
        unused tools,0
        needless plans,0
        idle flags,0
        a better design,0
        a worse release,0
        runaway runs,0
        long conversations,0
        regressions,0
        truncated replies,0
        slow steps,0
        slow segments and failing segments,0
        causes of failure,0
