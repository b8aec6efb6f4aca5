models:
  - name: finding_slow_segment
    description: One row per design and value of an attribute, model or class whose runs take far longer than the others.
    meta:
      looks_for:
        topic: slow segments
        needs: "{{ var('finding_min_sample') }}"
        what: finished runs
        has: "{{ most_in_a_design('count(succeeded)') }}"
      watch:
        figure: "null"
        counts: |
          {% set joins %}
              inner join (select * exclude (runs) from {{ ref('segments') }} where metric = 'latency') using (workload, experiment, design)
          {% endset %}
          {% set is_member = "outcome = 'completed' and " ~ segment_value('key') ~ ' = value' %}
          {{ counts_by_run(
              'if(' ~ is_member ~ ', wall_seconds > sqrt(figure * others_figure), null)', subject='subject', joins=joins, threshold=0.5
          ) }}
      shown_by:
        look_at: This run is in the segment. The marks are where its time went.
        spans: "{{ mark_long_steps() }}"
    columns:
      - name: subject
        description: The key and its value, as in `region=ap`.
      - name: figure
        description: The geometric mean of their seconds.

unit_tests:
  - name: the_examples_of_a_slow_segment_are_in_it
    model: finding_slow_segment
    given:
      - input: ref('segments')
        rows:
          - {workload: w, experiment: e, design: d, metric: latency, subject: tenant=globex, key: tenant, value: globex,
             figure: 11, others_figure: 2.7}
      - input: ref('windowed_runs')
        rows:
          - {workload: w, experiment: e, design: d, trace_id: inside, outcome: completed, attributes: {tenant: globex}}
          - {workload: w, experiment: e, design: d, trace_id: outside, outcome: completed, attributes: {tenant: acme}}
    expect:
      rows:
        - headline: "Runs with `tenant=globex` typically take 11 s, against 2.7 s for the others"
          example_trace_ids: [inside]
