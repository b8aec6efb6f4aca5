vars:
  - name: finding_silent_share
    type: number
    default: 0.05
    max: 1
    description: The share of runs that fail silently that makes a finding.

models:
  - name: finding_silent_failures
    description: One row per design that often fails in a way that nobody is told of.
    meta:
      looks_for:
        topic: silent failures
        needs: "{{ var('finding_min_sample') }}"
        what: production runs with enough scores among them
        has: |
          {#- A scored task is part of an evaluation, though it names none. The finding's share is of all runs, so with
              fewer scores than this it could not be reached. #}
          {%- set is_scored = "experiment = 'production' and (failure_class is not null or (score is not null and task_id is null))" %}
          {{ most_in_a_design(
            'if(count_if(' ~ is_scored ~ ') >= ' ~ var('finding_min_count')
              ~ ' and ' ~ weighted_rate(is_scored) ~ ' >= ' ~ var('finding_silent_share') ~ ', count(*), null)'
          ) }}
      watch:
        threshold: "{{ var('finding_silent_share') }}"
        counts: |
          {% set joins %}
              left join (select trace_id, is_silent from {{ ref('int_failures') }}) using (trace_id)
              semi join {{ judged_days() }} as judged
                  on (runs.workload, runs.design, {{ day_of_run() }}) = (judged.workload, judged.design, judged.day)
          {% endset %}
          {{ counts_by_run('is_silent is true', risk_runs='is_silent is true', joins=joins) }}
      shown_by:
        look_at: The run gave no sign of failing. The mark is on the reply that was passed on.
        spans: "{{ mark_ending() }}"
    columns:
      - {name: figure, description: The share of all runs that are known to have failed silently.}
      - {name: risk_runs, description: Those runs.}

unit_tests:
  - name: unscored_runs_make_silent_failures_a_floor
    description: >
      A run with no score may have failed too. Four failures are too few, and 1% is under the threshold, however many a sampler kept.
      An experiment has none.
    model: finding_silent_failures
    given:
      - input: ref('design_summary')
        format: csv
        rows: |
          experiment, design, runs, silent_failures, unscored_share, silent_failure_rate, effective_runs
          production, scored, 100, 12, 0, 0.12, 100
          production, sampled, 100, 12, 0.5, 0.12, 100
          production, few, 40, 4, 0, 0.1, 40
          production, rare, 1000, 10, 0, 0.01, 1000
          trial, scored, 100, 12, 0, 0.12, 100
          production, favoured, 100, 50, 0, 0.01, 51
    expect:
      rows:
        - design: scored
          risk_runs: 12
          headline: 12% of runs fail silently
        - design: sampled
          risk_runs: 12
          headline: 12% of runs are known to fail silently
