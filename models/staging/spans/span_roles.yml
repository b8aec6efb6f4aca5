seeds:
  - name: span_roles
    description: One row per kind, span name or tool name that says what a span is.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [matches, value]}
          config: {severity: warn}
    columns:
      - name: matches
        description: "`kind`, `name` or `tool`."
      - name: value
        description: The text to match, in lower case.
      - name: role
        description: "`llm`, `embedding`, `tool`, `agent`, `plan`, `handoff`, `retriever` or `chain`."
