models:
  - name: class_scores
    description: One row per design and class of task. Runs that have no class are the row whose class is NULL.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, experiment, design, task_class]}
    columns:
      - name: task_class
        description: >
          `run.class`, or `1`, `2` or `3+` by the task's commonest first plan. It says what the planner did, not what
          the task needed.
      - name: runs
        description: Runs counted.
      - name: share
        description: The class's share of the design's runs.
        data_tests:
          - accepted_range: {min_value: 0, max_value: 1}
      - name: mean_score
        description: Mean score of the runs that have one.
      - name: model_calls_mean
        description: Model calls per run.
      - name: scored_runs
        description: Runs that have a score.
      - name: success_rate
        description: Share of runs that succeeded.
      - name: cost_per_run_usd
        description: Mean cost of the priced runs.

unit_tests:
  - name: an_unscored_run_counts_in_the_share_and_not_the_score
    description: Three runs in four are of class 1.
    model: class_scores
    given:
      - input: ref('windowed_runs')
        format: csv
        rows: |
          task_class,score,model_calls
          1,1,2
          1,0,3
          1,,4
          ,1,9
    expect:
      format: csv
      rows: |
        task_class,share,mean_score,scored_runs,model_calls_mean
        1,0.75,0.5,2,3
        ,0.25,1,1,9
