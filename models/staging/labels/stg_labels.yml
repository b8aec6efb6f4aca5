models:
  - name: stg_labels
    description: One row per row of a label file, numbered so that the later label has the higher number.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [label_number]}

unit_tests:
  - name: a_label_is_as_late_as_it_says
    description: The first row was loaded later, but made earlier.
    model: stg_labels
    given:
      - input: source('raw', 'labels')
        rows:
          - {load_id: 2, loaded_at: 2026-03-09, labelled_at: 2026-03-01, cells: {trace_id: t, design: a}}
          - {load_id: 1, loaded_at: 2026-03-05, cells: {task_id: x, design: a, score: 1}}
      - input: source('raw', 'loads')
        rows: []
    expect:
      rows:
        - {load_id: 2, label_number: 1, facts: [{key: design, value: a}]}
        - {load_id: 1, label_number: 2, facts: [{key: score, value: "1.0"}]}

  - name: a_date_with_no_time_is_as_late_in_its_day_as_it_can_be
    description: The second label, dated that day, beats the one of the morning and loses to the one of the evening.
    model: stg_labels
    given:
      - input: source('raw', 'labels')
        rows:
          - {load_id: 1, loaded_at: "2026-03-05 09:00:00"}
          - {load_id: 2, loaded_at: "2026-03-05 14:00:00", labelled_at: 2026-03-05}
          - {load_id: 3, loaded_at: "2026-03-05 18:00:00"}
          - {load_id: 4, loaded_at: "2026-03-05 19:00:00", labelled_at: 2026-03-04}
      - input: source('raw', 'loads')
        rows: []
    expect:
      rows:
        - {load_id: 4, label_number: 1}
        - {load_id: 1, label_number: 2}
        - {load_id: 2, label_number: 3}
        - {load_id: 3, label_number: 4}

  - name: a_label_with_no_date_is_as_old_as_its_file
    description: Both are loaded in June, but the undated file was written in March and the correction made in April.
    model: stg_labels
    given:
      - input: source('raw', 'labels')
        rows:
          - {load_id: 1, loaded_at: 2026-06-01}
          - {load_id: 2, loaded_at: 2026-06-01, labelled_at: "2026-04-01 12:00:00"}
      - input: source('raw', 'loads')
        rows:
          - {load_id: 1, modified_ns: 1773489600000000000}
    expect:
      rows:
        - {load_id: 1, label_number: 1}
        - {load_id: 2, label_number: 2}
