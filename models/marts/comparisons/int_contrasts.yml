models:
  - name: int_contrasts
    description: One row per pair of arms, in one order only. Past `max_paired_designs` arms, each is paired with their leader alone.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [contrast_id]}

unit_tests:
  - name: levels_that_share_no_cell_are_confounded
    description: The prompt changed only together with the tools.
    model: int_contrasts
    given:
      - input: ref('int_task_runs')
        rows:
          - {workload: w, experiment: e, design: a, factors: {prompt: old, tools: all}}
          - {workload: w, experiment: e, design: b, factors: {prompt: new, tools: few}}
    expect:
      format: csv
      rows: |
        kind,is_confounded
        design,false
        factor,true
        factor,true

  - name: many_designs_are_compared_with_their_leader
    description: The design that scores highest ran too few of the tasks to lead.
    model: int_contrasts
    overrides: {vars: {max_paired_designs: 3}}
    given:
      - input: ref('int_task_runs')
        format: sql
        rows: |
          select 'w' as workload, 'e' as experiment, design, task::varchar as task_id, score
          from (values ('a', 4, 0.5), ('b', 4, 0.8), ('c', 4, 0.6), ('d', 1, 1)) as designs (design, tasks, score), range(tasks) as tasks (task)
    expect:
      format: csv
      rows: |
        baseline,level
        b,a
        b,c
        b,d
