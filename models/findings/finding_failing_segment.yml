models:
  - name: finding_failing_segment
    description: One row per design and value of an attribute, model or class whose runs fail far more than the others.
    meta:
      looks_for:
        topic: failing segments
        needs: "{{ var('finding_min_sample') }}"
        what: finished runs
        has: "{{ most_in_a_design('count(succeeded)') }}"
    columns:
      - name: subject
        description: The key and its value, as in `tenant=globex`.
      - name: figure
        description: The share of those runs that fail.
      - name: risk_runs
        description: Their failures, beyond those that the others' rate would give.
