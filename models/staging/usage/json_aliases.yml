seeds:
  - name: json_aliases
    description: One row per place in a call's JSON that supplies a field which the span has no attribute for.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [field, document, path]}
    columns:
      - name: field
        description: The field.
      - name: document
        description: >
          `request`, `request_parameters`, `provider_metadata`, `cost_details`, `reply`, or `response` for a reply that is
          the provider's whole response.
      - name: path
        description: The JSON path. The first row that finds a value is read.
      - name: convention
        description: Who writes it.
