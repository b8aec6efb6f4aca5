models:
  - name: int_all_text_places
    description: One row per distinct text of a trace, or its place in a raw span, whichever runs a slice has chosen.
