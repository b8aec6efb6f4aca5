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

unit_tests:
  - name: the_queue_counts_and_shares_allow_for_sampling
    description: The run that waited on the tool stands for three, so the tool has 6 of 10 seconds.
    model: time_composition
    given:
      - input: ref('windowed_runs')
        rows: [{trace_id: a, model_seconds: 0, sampling_weight: 3}, {trace_id: b, model_seconds: 1, queue_seconds: 3, sampling_weight: 1}]
      - input: ref('int_run_times')
        rows: [{trace_id: a, kind: tool, ns: 2000000000}, {trace_id: b, kind: model, ns: 1000000000}]
    expect:
      format: csv
      rows: |
        kind,seconds,share
        tool,2,0.6
        queue,3,0.3
        model,1,0.1
