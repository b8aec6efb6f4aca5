models:
  - name: int_plans
    description: One row per plan, saying whether it is a re-plan and, if so, what had just gone wrong.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [trace_id, span_id]}

unit_tests:
  - name: the_rest_of_a_plan_is_no_replan
    description: >
      The second plan is the first less a step. The third differs, after a tool failed. The fourth is another agent's.
    model: int_plans
    given:
      - input: ref('stg_plans')
        rows:
          - {trace_id: t, span_key: 1, plan_steps: 2, steps: [x, y]}
          - {trace_id: t, span_key: 2, plan_steps: 1, steps: [y]}
          - {trace_id: t, span_key: 4, plan_steps: 1, steps: [z]}
          - {trace_id: t, span_key: 5, plan_steps: 1, steps: [w]}
      - input: ref('stg_spans')
        format: csv
        rows: |
          trace_id,span_id,span_key,start_ns,end_ns,is_error,tool
          t,first,1,1,2,false,
          t,rest,2,3,4,false,
          t,broke,3,5,6,true,lookup
          t,new,4,7,8,false,
          t,other,5,9,10,false,
      - input: ref('int_span_tree')
        format: csv
        rows: |
          span_key,agent_span_key,is_judge
          1,,false
          2,,false
          4,,false
          5,77,false
    expect:
      format: csv
      rows: |
        span_id,is_replan,failed_span
        first,false,
        rest,false,
        new,true,lookup
        other,false,
