models:
  - name: int_flags
    description: One row per run and flag, saying whether it changed the outcome and what that was worth.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [trace_id, flag_id]}

unit_tests:
  - name: a_flag_changes_a_total_or_blocks
    description: Each flag counts once, though two stages list it. A code fence around the JSON does not hide it.
    model: int_flags
    given:
      - input: ref('int_stage_visits')
        rows:
          - {trace_id: t, stage: check, end_ns: 1, is_wrapper: false, output: {flags: [{id: a, total_without_flag: 130}, {id: b}, {id: c}]}}
          - {trace_id: t, stage: price, end_ns: 2, is_wrapper: false, span_input: {flags: [{id: a}]}, output: '```json {"total": 100, "applied_flag_ids": ["a"]} ```'}
          - {trace_id: t, stage: write, end_ns: 3, is_wrapper: false, output: {status: blocked, block_reasons: [a, b], invoice_total: 100}}
    expect:
      format: csv
      rows: |
        flag_id,raised_by,effect,gross_value
        a,check,applied,30
        b,check,blocked,100
        c,check,,0
