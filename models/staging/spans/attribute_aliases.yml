seeds:
  - name: attribute_aliases
    description: >
      One row per attribute key and the field that it supplies. A project's seed of this name adds to these rows.
    config:
      unique_key: [field, key]
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [field, key]}
          config: {severity: warn}
    columns:
      - name: field
        description: A field of `span_fields`, or `run.` and a fact of `run_facts`.
      - name: priority
        description: Of the keys that a span has, the lowest is read, and one with none before all. Aliases are never added up.
      - name: key
        description: The attribute's key. A closing `*` matches any rest.
      - name: convention
        description: Who writes it.
      - name: is_apart
        description: Whether this convention keeps cache or reasoning tokens out of its totals.
