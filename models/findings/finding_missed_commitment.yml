models:
  - name: finding_missed_commitment
    description: One row per design that misses the latency commitment by more than chance explains.
    meta:
      watch:
        threshold: "1 - {{ var('commitment_share') }}"
        figure: 1 - rate
        counts: |
          {% set is_late = 'wall_seconds > ' ~ var('commitment_seconds') | literal %}
          {{ counts_by_run(is_late, risk_runs=is_late) }}
      shown_by:
        look_at: This run was late. The marks are where its time went.
        spans: "{{ mark_long_steps() }}"
    columns:
      - {name: figure, description: The share of timed runs that finished within the commitment.}
      - {name: risk_runs, description: The timed runs that did not.}

unit_tests:
  - name: a_miss_within_chance_is_no_finding
    description: >
      93 of 100 could be 96.6%, which keeps the commitment. 80 of 100 is at most 86.7%. The late runs wait 40 s for a tool,
      and the others 2 s. The queue takes longer still, but does so for every run. Runs that are worth only five could be 96.4%.
    model: finding_missed_commitment
    given:
      - input: ref('design_summary')
        format: csv
        rows: |
          workload, experiment, design, timed_runs, commitment_seconds, commitment_attainment, late_runs, effective_timed_runs
          w, e, late, 100, 45, 0.8, 20, 100
          w, e, close, 100, 45, 0.93, 7, 100
          w, e, uncommitted, 100, , , 100
          w, e, sampled, 100, 45, 0.8, 60, 5
      - input: ref('windowed_runs')
        format: sql
        rows: |
          select n::varchar as trace_id, 'w' as workload, 'e' as experiment, 'late' as design, 41 as queue_seconds,
            if(n < 20, 81 + n, 43) as wall_seconds
          from range(100) as runs (n)
      - input: ref('int_tool_rows')
        format: sql
        rows: |
          select n::varchar as trace_id, 'fetch' as tool, false as is_handoff, if(n < 20, 40e9, 2e9) as duration_ns
          from range(100) as runs (n)
    expect:
      rows:
        - design: late
          risk_runs: 20
          headline: "80% of runs finish within 45 s, against a commitment of 95%"
          advice: "Start with the tool `fetch`: a late run spends 40 s there, and one that is on time 2 s."
          example_trace_ids: ["19", "18", "17", "16", "15", "14", "13", "12", "11", "10", "9", "8", "7", "6", "5", "4", "3", "2", "1", "0"]
