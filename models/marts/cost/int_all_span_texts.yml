models:
  - name: int_all_span_texts
    description: One row per raw span, with its attributes, whichever runs a slice has chosen.
