models:
  - name: error_families
    description: One row per design, source and family of errors whose messages differ only in ids, numbers, dates, paths and quoted text.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, experiment, design, source_kind, source, pattern]}
    columns:
      - name: source
        description: The tool, the model or the name of the span where the error began.
      - name: source_kind
        description: "`tool`, `model` or `span`."
      - name: pattern
        description: The message, with `<*>` for what varies, or else the error's type. It is text from your traces, so treat it as you do prompts.
      - name: errors
        description: How many there were.
      - name: runs
        description: The runs that met one.
      - name: failed_runs
        description: Those that did not succeed, for this or any other reason.
      - name: first_seen
        description: The time of the first.
      - name: last_seen
        description: The time of the last.
      - name: example_trace_ids
        description: Up to five of the runs. Those that failed come first, and then the latest.

unit_tests:
  - name: a_family_adds_up_its_runs
    model: error_families
    given:
      - input: ref('windowed_runs')
        rows: [{trace_id: a, succeeded: false}, {trace_id: b, succeeded: true}]
      - input: ref('int_errors')
        format: csv
        rows: |
          trace_id,source,pattern,errors
          a,find,No order <*>,2
          b,find,No order <*>,1
          b,refund,No order <*>,1
    expect:
      format: csv
      rows: |
        source,errors,runs,failed_runs
        find,3,2,1
        refund,1,1,0
