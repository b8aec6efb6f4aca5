vars:
  - name: finding_truncated_share
    type: number
    default: 0.05
    max: 1
    description: The share of a stage's replies that must be cut off to make a finding.
  - name: finding_label_tokens
    type: integer
    default: 10
    description: Replies that are cut off at no more tokens than this are taken to be short on purpose.

models:
  - name: finding_truncated_replies
    description: One row per design and stage whose replies often end at the limit on their length.
    meta:
      looks_for:
        topic: truncated replies
        needs: "{{ var('finding_min_count') }}"
        what: replies that say how they ended
        has: select max(replies) from {{ ref('call_health') }}
    columns:
      - name: subject
        description: The stage.
      - name: figure
        description: The share of its replies that are cut off.
      - name: risk_runs
        description: The runs with such a reply.
