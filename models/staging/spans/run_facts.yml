seeds:
  - name: run_facts
    description: >
      One row per fact that can be stated about a run: as the attribute `run.FACT`, under `[attributes]`, or in a
      label file. Each is a column of `runs`.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [fact]}
    columns:
      - name: fact
        description: Its name.
      - name: when_absent
        description: Its value in a run that does not state it.
      - name: names_run
        description: Whether a label with no trace id uses it to say which runs it is about.
      - name: marks_run
        description: Whether a span that states it shows that its trace is a run. A health check has a user too.
      - name: description
        description: What it means.
