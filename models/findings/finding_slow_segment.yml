models:
  - name: finding_slow_segment
    description: One row per design and value of an attribute, model or class whose runs take far longer than the others.
    meta:
      looks_for:
        topic: slow segments
        needs: "{{ var('finding_min_sample') }}"
        what: finished runs
        has: "{{ most_in_a_design('count(succeeded)') }}"
    columns:
      - name: subject
        description: The key and its value, as in `region=ap`.
      - name: figure
        description: The geometric mean of their seconds.
