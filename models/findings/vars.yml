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
    description: The fewest repeats, tool errors or silent failures that make a finding.
  - name: finding_cache_share
    type: number
    default: 0.05
    max: 1
    description: The share of a design's spend that one cause of cache misses must cost to make a finding.
  - name: finding_repeat_share
    type: number
    default: 0.05
    max: 1
    description: The share of tool calls, or of model calls, that must be repeats to make a finding.
  - name: finding_tool_error_share
    type: number
    default: 0.1
    max: 1
    description: The share of a tool's calls that must fail to make a finding.
  - name: finding_result_share
    type: number
    default: 0.333
    max: 1
    description: The share of input that one tool's results must be to make a finding.
  - name: finding_result_chars
    type: integer
    default: 2000
    description: The characters of those results that a call must carry, on average, for them to be large.
  - name: finding_one_step_share
    type: number
    default: 0.5
    max: 1
    description: The share of first plans with one step that makes a finding.
  - name: finding_resent_share
    type: number
    default: 0.3
    max: 1
    description: The share of input re-sent across stages that makes a finding.
  - name: finding_restated_share
    type: number
    default: 0.85
    max: 1
    description: The share of a stage's output found in the stage before that makes a finding.
  - name: finding_tail_share
    type: number
    default: 0.5
    max: 1
    description: The share of runs slower than p95 that must have re-planned to make a finding.
  - name: finding_silent_share
    type: number
    default: 0.05
    max: 1
    description: The share of runs that fail silently that makes a finding.
  - name: finding_saving_share
    type: number
    default: 0.1
    max: 1
    description: The share of a design's cost that another must save to make a finding.
  - name: finding_release_rise
    type: number
    default: 0.2
    description: The rise in a release's failures, cost or latency, as a share of the one before, that makes a finding.
  - name: finding_tolerated_loss
    type: number
    default: 0.02
    max: 1
    description: The loss of score that a cheaper design's interval must rule out, and that always matters in a release.
