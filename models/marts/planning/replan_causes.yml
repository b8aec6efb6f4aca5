models:
  - name: replan_causes
    description: >
      One row per design and error that came just before a re-plan. With no error before it, the cause is NULL.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, experiment, design, failed_span, error_type]}
    columns:
      - name: failed_span
        description: The tool or span that last failed between the plan before and the re-plan.
      - name: error_type
        description: Its type of error.
      - name: replans
        description: Re-plans that followed it.
      - name: share
        description: Their share of the design's re-plans.

unit_tests:
  - name: replans_are_grouped_by_the_error_before
    description: A first plan has no cause to count.
    model: replan_causes
    given:
      - input: ref('windowed_runs')
        rows:
          - {trace_id: t}
      - input: ref('int_plans')
        format: csv
        rows: |
          trace_id,is_replan,failed_span
          t,false,
          t,true,lookup
          t,true,lookup
          t,true,lookup
          t,true,
    expect:
      format: csv
      rows: |
        failed_span,replans,share
        lookup,3,0.75
        ,1,0.25
