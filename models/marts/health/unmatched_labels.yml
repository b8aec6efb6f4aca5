models:
  - name: unmatched_labels
    description: >
      One row per label that names no run, names a flag that its run did not raise, or has no column that is read.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [load_id, position]}
    columns:
      - name: file
        description: The label file.
      - name: position
        description: The row's place in it.
      - name: task_id
        description: The task that it names.
      - name: flag_id
        description: The flag, within its run.
      - name: reason
        description: >
          `no such run` or `no such flag`, in which case it applies if that comes later; or `sets nothing`, as with a
          row that was left unfilled.

unit_tests:
  - name: a_label_may_miss_its_run_or_its_flag
    description: The first label finds both.
    model: unmatched_labels
    given:
      - input: ref('stg_labels')
        format: csv
        rows: |
          label_number,load_id,position,flag_id,verdict
          1,1,1,a,true_positive
          2,1,2,z,true_positive
          3,1,3,,
      - input: ref('int_label_matches')
        format: csv
        rows: |
          label_number,trace_id
          1,t
          2,t
      - input: ref('runs')
        rows:
          - {trace_id: t}
      - input: ref('int_flags')
        rows:
          - {trace_id: t, flag_id: a}
      - input: source('raw', 'loads')
        rows:
          - {load_id: 1}
    expect:
      format: csv
      rows: |
        position,reason
        2,no such flag
        3,no such run
