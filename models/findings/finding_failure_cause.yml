vars:
  - name: finding_cause_share
    type: number
    default: 0.2
    max: 1
    description: The share of failed runs that one cause must end to make a finding.

models:
  - name: finding_failure_cause
    description: One row per design and cause that ends many of its failed runs.
    meta:
      looks_for:
        topic: causes of failure
        needs: "{{ var('finding_min_count') }}"
        what: failed runs whose traces show a cause
        has: select max(runs) from (select sum(runs) as runs from {{ ref('failure_causes') }} where cause is not null group by workload, experiment, design)
      example_shows: >
        select run.failure_cause = subject
    columns:
      - name: subject
        description: The class, limit, kind of a model's error, tool or type of error.
      - name: figure
        description: Its share of the failed runs.
      - name: risk_runs
        description: The runs that it ended.
