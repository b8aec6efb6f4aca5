models:
  - name: int_task_results
    description: One row per task and pair of designs, in both orders, that each issued a result for it.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, experiment, baseline, design, task_id]}

unit_tests:
  - name: the_commonest_result_of_the_trials_counts
    description: Two of the first design's three trials paid.
    model: int_task_results
    given:
      - input: ref('int_task_runs')
        format: csv
        rows: |
          workload,experiment,design,task_id,result,score
          w,e,a,x,pay,1
          w,e,a,x,pay,1
          w,e,a,x,block,0
          w,e,b,x,block,0
    expect:
      format: csv
      rows: |
        baseline,baseline_result,is_baseline_right
        a,pay,true
        b,block,false
