models:
  - name: finding_factor_effect
    description: One row per factor that measurably moves the score, for the two levels that differ most.
    meta:
      shown_by:
        look_at: Both runs are of one task, and differ only in this factor. Compare their last replies.
        spans: "{{ mark_ending() }}"
        beside: |
          {{ run_on_same_task(
              'other.score desc',
              'other.factors[subject] != own.factors[subject] and '
                  ~ '[true for name in map_keys(own.factors) if name != subject and other.factors[name] != own.factors[name]] = []'
          ) }}
    columns:
      - {name: subject, description: "The factor."}
      - {name: baseline, description: "The worse level."}
      - {name: figure, description: "The gain in score."}
      - {name: risk_runs, description: "The loss, over all the worse level's runs."}

unit_tests:
  - name: an_effect_is_told_once_as_a_gain
    description: 0.25 on each of the worse level's 80 runs is 20 runs' worth.
    model: finding_factor_effect
    given:
      - input: ref('int_sound_differences')
        format: csv
        rows: |
          workload, experiment, kind, subject, baseline, level, metric, tasks, difference, ci_low, ci_high, verdict
          w, e, factor, prompt, short, long, score, 40, 0.25, 0.1, 0.4, better
          w, e, factor, prompt, long, short, score, 40, -0.25, -0.4, -0.1, worse
      - input: ref('windowed_runs')
        format: sql
        rows: select 'w' as workload, 'e' as experiment, map(['prompt'], ['short']) as factors from range(80)
    expect:
      rows:
        - subject: prompt
          ci_low: 0.1
          risk_runs: 20
          headline: "Changing `prompt` from `short` to `long` adds 25 points of score"
