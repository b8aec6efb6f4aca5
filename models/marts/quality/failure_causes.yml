models:
  - name: failure_causes
    description: >
      One row per design, cause of failure and type of error. Runs whose traces show no cause are grouped by how they ended.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, experiment, design, failure_class, failure_type, outcome, cause, cause_kind]}
    columns:
      - name: cause
        description: Their `failure_cause` in `runs`. NULL if the traces show none.
      - name: cause_kind
        description: "`class`, `limit`, `model`, `tool`, `error`, `span` or `person`."
      - name: failure_class
        description: The class that the runs were given.
      - name: failure_type
        description: The type of their error, if they have no class.
      - name: outcome
        description: How they ended, if they have neither. A completed run fails by its score.
      - name: runs
        description: Runs that did not succeed.
      - name: silent_runs
        description: Those that failed silently, as in `failure_composition`.
      - name: rootless_runs
        description: Those with no root span, which may only be missing from the export.
      - name: share
        description: Share of the design's failures.

unit_tests:
  - name: a_class_comes_before_an_error_type_and_that_before_the_outcome
    description: The two runs of one class stay together, though their errors differ.
    model: failure_causes
    given:
      - input: ref('int_failures')
        format: csv
        rows: |
          failure_class,failure_type,outcome,is_silent,has_root
          gave_up,Timeout,failed,false,true
          gave_up,,halted,false,true
          ,Timeout,failed,false,true
          ,,completed,true,true
          ,,,false,false
    expect:
      format: csv
      rows: |
        failure_class,failure_type,outcome,runs,silent_runs,rootless_runs,share
        gave_up,,,2,0,0,0.4
        ,Timeout,,1,0,0,0.2
        ,,completed,1,1,0,0.2
        ,,,1,0,1,0.2
