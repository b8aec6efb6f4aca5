vars:
  - name: regression_error_rise
    type: number
    default: 0.05
    max: 1
    description: The least rise in the share of a tool's or model's calls that fail that is a regression.
  - name: regression_time_share
    type: number
    default: 0.1
    description: The share that a slower tool or model must add to the runs' time to be a regression.
  - name: regression_days
    type: integer
    default: 56
    min: 1
    description: The days after which a regression that nobody has mended is the usual level, and has `ended`.

models:
  - name: finding_regression
    description: One row per workload and lasting step for the worse.
    meta:
      looks_for:
        topic: regressions
        needs: "{{ var('watch_min_days') + 1 }}"
        what: days of production
        has: select max(last_whole_day - first_day + 1) from {{ ref('int_presents') }}
      watch:
        # The least rise that matters.
        threshold: >
          case
              when measure like '%_errors' then {{ var('regression_error_rise') }}
              when {{ is_share() }} then {{ var('finding_tolerated_loss') }}
              else 0
          end
        day_sums: "from {{ ref('int_measure_days') }}"
      shown_by:
        look_at: This run is from after the step, and worse than was usual. The marks are where that shows.
        spans: |
          from ({{ mark_ending() }}) semi join (from examples where subject in ('failure_rate', 'score')) using (example)
          union all
          from ({{ mark_costly_calls() }}) semi join (from examples where subject = 'cost_per_run') using (example)
          union all
          from ({{ mark_long_steps() }}) semi join (from examples where subject = 'latency') using (example)
          union all
          select example, span_id, if(is_of_errors, 'failed', 'the call that has slowed')
          from {{ example_steps() }} as steps
          inner join (select distinct id, measure, measure like '%_errors' as is_of_errors from int_periods) using (id)
          where name = subject and starts_with(measure, step) and coalesce(is_error, false) = is_of_errors
    columns:
      - {name: subject, description: "`failure_rate`, `score`, `cost_per_run` or `latency`, or else the tool or model."}
      - {name: risk_runs, description: "The runs that fail, meet an error or wait, times the share of that which is beyond the usual."}

unit_tests:
  - name: a_slower_call_must_make_runs_slower
    description: >
      Runs took 4 s. `search` went from 1 s to 3 s a run. `ping` doubled, which adds 0.01 s. The mean call to `read` doubled
      because its quick calls were dropped.
    model: finding_regression
    given:
      - input: ref('int_periods')
        format: sql
        rows: |
          select *, subject as id, 'regression' as kind, 'w' as workload, 'tool_time' as measure, 100 as runs,
            date '2026-03-10' as first_seen, first_seen as since, first_seen as until, first_seen as changed_on
          from (values ('search', 1, 3), ('ping', 0.01, 0.02), ('read', 0.5, 1)) as steps (subject, usual_rate, rate)
      - input: ref('daily_counts')
        format: csv
        rows: |
          id, workload, measure, day, hits, trials
          latency, w, latency, 2026-03-09, 400, 100
          latency, w, latency, 2026-03-10, 600, 100
          search, w, tool_time, 2026-03-09, 100, 100
          search, w, tool_time, 2026-03-10, 300, 100
          ping, w, tool_time, 2026-03-09, 1, 100
          ping, w, tool_time, 2026-03-10, 2, 100
          read, w, tool_time, 2026-03-09, 100, 200
          read, w, tool_time, 2026-03-10, 100, 100
    expect:
      rows: [{subject: search, headline: "A call to `search` takes 3 s on average, against 1 s before 2026-03-10"}]
