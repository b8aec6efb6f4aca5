models:
  - name: int_flip_tests
    description: One row per contrast and metric, with how often chance alone would give a total as large.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [contrast_id, metric]}

unit_tests:
  - name: five_flips_may_be_chance_and_six_are_not
    description: All one way has a chance of 2 in 32 with five tasks, and 2 in 64 with six.
    model: int_flip_tests
    given:
      - input: ref('int_task_differences')
        format: sql
        rows: |
          select flips as contrast_id, 'score' as metric, task::varchar as task_id, -1.0 as difference
          from unnest([5, 6]) as sizes (flips), range(flips) as tasks (task)
    expect:
      format: csv
      rows: |
        contrast_id,direction,p_value
        5,-1,0.0625
        6,-1,0.03125
