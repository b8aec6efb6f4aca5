vars:
  - name: finding_slow_share
    type: number
    default: 0.4
    max: 1
    description: The share of a design's time that one tool, or retrying, must take to make a finding.

models:
  - name: finding_slow_step
    description: One row per design and tool that takes much of its runs' time, and one for retrying if that does.
    meta:
      looks_for:
        topic: slow steps
        needs: "{{ var('finding_min_count') }}"
        what: runs with timed tools or retries
        has: select max(runs) from {{ ref('time_composition') }} where kind in ('tool', 'retry') and not may_include_approval
    columns:
      - name: subject
        description: The tool, or `retry`.
      - name: figure
        description: Its share of the time.
