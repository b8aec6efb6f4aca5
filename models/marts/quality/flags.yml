models:
  - name: flags
    description: One row per run and flag that was raised in it, or that a label says should have been.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [trace_id, flag_id, kind]}
    columns:
      - name: flag_id
        description: The flag, within its run.
      - name: kind
        description: The flag's kind.
      - name: is_raised
        description: False for a case that a label says was missed.
      - name: raised_by
        description: The first stage that raised it.
      - name: effect
        description: "What it did, if it changed the outcome: `applied`, `blocked`, or the word that `[[flags]]` reads."
      - name: verdict
        description: "`true_positive`, `false_positive` or `missed`, from a label."
      - name: gross_value
        description: What the change was worth; 0 with no change, and NULL if that is unknown.
      - name: changed
        description: Whether it changed the outcome. NULL where its run does not say.

unit_tests:
  - name: the_later_verdict_wins_and_a_missed_case_is_a_row
    description: A verdict on a flag that was never raised makes no row.
    model: flags
    given:
      - input: ref('int_flags')
        rows:
          - {trace_id: t, flag_id: a, kind: rate}
      - input: ref('stg_labels')
        format: csv
        rows: |
          label_number,flag_id,kind,verdict
          1,a,,true_positive
          2,a,,false_positive
          3,,duplicate,missed
          4,z,,true_positive
      - input: ref('int_label_matches')
        format: sql
        rows: |
          select n as label_number, 't' as trace_id from range(1, 5) as labels (n)
    expect:
      format: csv
      rows: |
        kind,is_raised,verdict
        rate,true,false_positive
        duplicate,false,missed
