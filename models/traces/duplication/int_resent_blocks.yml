models:
  - name: int_resent_blocks
    description: >
      One row per run and kind of block that was sent whole to several stages, by where it began and how far it went.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [trace_id, first_stage, kind, stages]}

unit_tests:
  - name: blocks_are_counted_by_the_stages_that_they_reach
    description: >
      The ticket reaches five stages, the account four and the policy three. Each stage's own prompt is in no row.
    model: int_resent_blocks
    given:
      - input: ref('int_call_blocks')
        format: sql
        rows: |
          select 't' as trace_id, 's' || n as stage, n as call_number, 'user' as kind, text_key, 100 as chars,
              'input' as direction, false as is_error
          from range(1, 6) as calls (n), unnest([1, 2, 3, 10 + n]) as blocks (text_key)
          where text_key <= n or text_key > 10
    expect:
      format: csv
      rows: |
        first_stage,stages,resent_chars
        s1,5,400
        s2,4,300
        s3,3,200
