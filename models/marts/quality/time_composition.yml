models:
  - name: time_composition
    description: One row per design and thing that its runs waited on. Each second of a run counts once.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, experiment, design, kind, subject]}
    columns:
      - name: kind
        description: "`model`, `tool`, `retry`, `person`, `queue` or `other`. `retry` is failed attempts and the waits after them."
      - name: subject
        description: The model, tool or span.
      - name: seconds
        description: The time, over all runs.
      - name: share
        description: Its share of the design's time.
      - name: runs
        description: The runs that waited on it.
      - name: seconds_max
        description: The most that one run did.
      - name: may_include_approval
        description: Whether it is a tool's time from a transcript, which includes any wait for permission.
