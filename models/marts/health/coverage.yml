models:
  - name: coverage
    description: >
      One row per design and analysis: how much of the data can answer it, and what would unlock the rest.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, experiment, design, analysis]}
    columns:
      - name: analysis
        description: What could be asked.
      - name: runs
        description: Runs counted.
      - name: answerable_runs
        description: Runs that can answer it, at least in part.
      - name: share
        description: "`measured` over `total`."
      - name: unlock
        description: What would supply most of the rest.
      - name: position
        description: For sorting.
      - name: unit
        description: "What the share is of: `runs`, `calls` or `input tokens`."
      - name: measured
        description: How many of those can answer it.
      - name: total
        description: How many there are.

unit_tests:
  - name: a_run_answers_what_it_has_the_facts_for
    description: "Of the 22 analyses, a succeeded run with only a score answers two: scores and failure classes."
    model: coverage
    given:
      - input: ref('windowed_runs')
        rows:
          - {workload: w, experiment: e, design: d, trace_id: t, score: 1, succeeded: true}
    expect:
      format: sql
      rows: |
        select position, (position in (7, 17))::integer as answerable_runs from range(1, 23) as analyses (position)
