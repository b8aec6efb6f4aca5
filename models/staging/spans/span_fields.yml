seeds:
  - name: span_fields
    description: One row per field that staging reads from a span's attributes.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [field]}
    columns:
      - name: field
        description: Its name, in `attribute_aliases` and under `[attributes]`.
      - name: holds
        description: >
          `value` for one attribute, `text` for one that may hold prompt text, `rare` for one that few spans have,
          and `many` for every attribute that matches.
      - name: description
        description: What it means.
