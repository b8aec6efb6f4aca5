# What the detector takes for a change, and how long a finding keeps each status.
vars:
  - name: watch_min_days
    type: integer
    default: 7
    min: 1
    description: The earlier days that a rate needs before it can be said to have changed. Fewer than 7 would take a weekend for a change.
  - name: watch_evidence
    type: number
    default: 8
    description: >
      The squared z-score that a step must reach, before twice the logarithm of the number of rates that its workload has is added.
      Raise it for fewer false alarms, which are then found later.
  - name: watch_least_step
    type: number
    default: 0.1
    description: The least change of a rate, as a share of the lower level, that begins another period.
  - name: news_days
    type: integer
    default: 7
    min: 1
    description: The days for which a finding is `new` or `worse`.
  - name: worse_rise
    type: number
    default: 0.5
    description: The rise in a finding's rate that makes it `worse`, or brings it back from a dismissal.
  - name: fixed_min_runs
    type: integer
    default: 30
    min: 1
    description: The fewest later runs that can show a finding to be `fixed`.
  - name: ended_days
    type: integer
    default: 14
    min: 1
    description: The days after its design's last run, or after one day's event, at which a finding has `ended`.
  - name: regression_rise
    type: number
    default: 0.25
    description: The rise over the usual level that makes a regression.
  - name: regression_usual_days
    type: integer
    default: 28
    min: 1
    description: The days before a step from which the usual level is taken.
