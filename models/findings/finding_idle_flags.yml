models:
  - name: finding_idle_flags
    description: One row per design and kind of flag that is raised often and has never changed an outcome.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, experiment, design, subject]}
    columns:
      - {name: workload, description: The job being done.}
      - {name: experiment, description: "The evaluation, or production."}
      - {name: design, description: The design that it is about.}
      - {name: subject, description: The kind of flag.}
      - {name: figure, description: "The share that changed an outcome, which is 0."}
      - {name: ci_low, description: The low end of the figure's 95% interval.}
      - {name: ci_high, description: The high end of the figure's 95% interval.}
      - {name: headline, description: "The finding, as one sentence."}
      - {name: uncertainty, description: "How sure it is, and from how much."}
      - {name: advice, description: What to change.}
      - {name: chart, description: The panel of the report that shows it.}
      - {name: query, description: "SQL for the rows behind it, with $placeholders for its names."}

unit_tests:
  - name: flags_change_nothing_only_where_effects_are_recorded
    description: Where nothing can show what the flags did, there is no advice to drop them.
    model: finding_idle_flags
    given:
      - input: ref('flag_outcomes')
        format: csv
        rows: |
          design, kind, raised, changed
          traced, spelling, 1200, 0
          traced, price, 100, 1
          traced, rare, 29, 0
          untraced, spelling, 50,
    expect:
      rows:
        - design: traced
          headline: "`spelling` flags were raised 1,200 times and changed nothing"
