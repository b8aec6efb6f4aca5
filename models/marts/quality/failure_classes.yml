seeds:
  - name: failure_classes
    description: One row per class of failure. Empty until a project writes its own `seeds/failure_classes.csv`.
    config:
      column_types: {failure_class: varchar, severity: varchar, is_silent: boolean, rework_minutes: double}
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [failure_class]}
          config: {severity: warn}
    columns:
      - name: failure_class
        description: The class of failure.
      - name: severity
        description: Your name for how bad it is.
      - name: is_silent
        description: Whether something wrong goes out without the run saying so.
      - name: rework_minutes
        description: What one such failure takes a person to put right.
