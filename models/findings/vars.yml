# The thresholds that several findings share. The others are beside their findings.
vars:
  - name: finding_min_sample
    type: integer
    default: 30
    min: 1
    description: The fewest runs, plans or flags from which a finding about one design is drawn.
  - name: finding_min_tasks
    type: integer
    default: 10
    min: 2
    description: The fewest paired tasks, or conversations of each release, from which a finding that compares is drawn.
  - name: finding_min_count
    type: integer
    default: 5
    min: 1
    description: The fewest repeats, tool errors, silent failures, later turns or calls with large results that make a finding.
  - name: finding_repeat_share
    type: number
    default: 0.05
    max: 1
    description: The share of tool calls, or of model calls, that must be repeats to make a finding.
  - name: finding_tolerated_loss
    type: number
    default: 0.02
    max: 1
    description: The loss of score that a cheaper design's interval must rule out, and that always matters in a release.
  - name: finding_min_spend_share
    type: number
    default: 0.01
    max: 1
    description: The share of its design's spend below which a finding that harms no run is dropped.
  - name: finding_slow_seconds
    type: number
    default: 1
    description: The fewest seconds that a slow step, or a slow segment, must add to a run.
