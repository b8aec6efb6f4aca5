models:
  - name: int_paired_tasks
    description: One row per contrast and task that both of its arms ran. Trials are averaged first, and then cells.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [contrast_id, task_id]}

unit_tests:
  - name: trials_are_averaged_and_unpaired_tasks_left_out
    description: Only the first design ran the second task.
    model: int_paired_tasks
    given:
      - input: ref('int_task_runs')
        format: csv
        rows: |
          workload,experiment,design,task_id,score
          w,e,a,x,0
          w,e,a,x,1
          w,e,b,x,1
          w,e,a,y,1
    expect:
      rows:
        - {task_id: x, baseline_score: 0.5, level_score: 1}
