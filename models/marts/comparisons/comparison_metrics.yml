seeds:
  - name: comparison_metrics
    description: One row per metric on which designs are compared. The marts, `compare` and the report all read it.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [metric]}
    columns:
      - name: metric
        description: Its name, in the marts and after `--metric`.
      - name: label
        description: Its name for a reader.
      - name: unit
        description: "`share`, `usd`, `tokens` or `seconds`."
      - name: better
        description: "`higher` or `lower`."
      - name: percentile
        description: For a percentile of wall time, its fraction. Any other metric is a mean.
      - name: summary_column
        description: The column of `design_summary` that gives it over all runs, if there is one.
      - name: run_value
        description: Its value in one run, as SQL on `runs`. A total that lacks a call is unknown, or its design would look cheaper.
      - name: chart_title
        description: The title of its chart in the report, which does not draw a metric that has none.
      - name: gate_sample
        description: >
          The fewest tasks or conversations on which a gate can pass. Of 50 tasks, one of a kind that is one in fifteen
          is there 97% of the time. Of 72, one lies beyond p95 97.5% of the time.
      - name: findings_between
        description: The kinds of comparison, of `design`, `class`, `factor` and `release`, in which a finding may tell of it.
