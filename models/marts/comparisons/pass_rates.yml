models:
  - name: pass_rates
    description: "One row per design and k: the chance that any, and that all, of k trials of a task succeed."
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, experiment, design, k]}
    columns:
      - name: k
        description: A number of trials, from 1 to the most that a task had.
      - name: tasks
        description: The tasks with at least k trials, over which the rates are averaged.
      - name: pass_any
        description: "pass@k: the chance that at least one of k trials succeeds."
      - name: pass_all
        description: "pass^k: the chance that all k succeed."

unit_tests:
  - name: k_trials_are_drawn_without_replacement
    description: >
      Task x passes 2 of 3, so a pair passes 1/3 of the time. Task y has one trial of two turns, which fails, and one that
      awaits its score.
    model: pass_rates
    given:
      - input: ref('windowed_runs')
        format: csv
        rows: |
          trace_id,task_id,conversation_id,score,succeeded
          a,x,,1,true
          b,x,,1,true
          c,x,,0,false
          d,y,chat,,true
          e,y,chat,0,false
          f,y,,,true
    expect:
      format: csv
      rows: |
        k,tasks,pass_any,pass_all
        1,2,0.333333333,0.333333333
        2,1,1,0.333333333
        3,1,1,0

  - name: a_stated_trial_counts_though_no_experiment_is_named
    description: Two trials share a session id, and one of them passes.
    model: pass_rates
    given:
      - input: ref('windowed_runs')
        format: csv
        rows: |
          trace_id,experiment,task_id,trial,conversation_id,score,succeeded
          a,production,x,1,s,1,true
          b,production,x,2,s,0,false
    expect:
      format: csv
      rows: |
        k,pass_any,pass_all
        1,0.5,0.5
        2,1,0
