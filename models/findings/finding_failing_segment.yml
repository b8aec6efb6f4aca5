models:
  - name: finding_failing_segment
    description: One row per design and value of an attribute, model or class whose runs fail far more than the others.
    meta:
      looks_for:
        topic: failing segments
        needs: "{{ var('finding_min_sample') }}"
        what: finished runs
        has: "{{ most_in_a_design('count(succeeded)') }}"
      watch:
        counts: |
          {% set joins %}
              inner join (select * exclude (runs) from {{ ref('segments') }} where metric = 'failure_rate') using (workload, experiment, design)
          {% endset %}
          {% set has_failed = 'if(has_root and ' ~ segment_value('key') ~ ' = value, (not succeeded)::integer, null)' %}
          {{ counts_by_run(
              has_failed, subject='subject', risk_runs=has_failed ~ ' - others_figure', joins=joins,
              threshold='(figure + others_figure) / 2'
          ) }}
      shown_by:
        look_at: This run is in the segment, and failed. The mark is where it ended.
        spans: "{{ mark_ending() }}"
    columns:
      - name: subject
        description: The key and its value, as in `tenant=globex`.
      - name: figure
        description: The share of those runs that fail.
      - name: risk_runs
        description: Their failures, beyond those that the others' rate would give.

unit_tests:
  - name: the_examples_of_a_failing_segment_are_in_it
    model: finding_failing_segment
    given:
      - input: ref('segments')
        rows:
          - {workload: w, experiment: e, design: d, metric: failure_rate, subject: tenant=globex, key: tenant, value: globex,
             figure: 0.35, others_figure: 0.08}
      - input: ref('windowed_runs')
        rows:
          - {workload: w, experiment: e, design: d, trace_id: inside, succeeded: false, attributes: {tenant: globex}}
          - {workload: w, experiment: e, design: d, trace_id: outside, succeeded: false, attributes: {tenant: acme}}
    expect:
      rows:
        - headline: "35% of the runs with `tenant=globex` fail, against 8% of the others"
          example_trace_ids: [inside]
