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
      watch:
        figure: "null"
        # Out of all runs, since a fix may leave no failed ones to count.
        counts: |
          with ended as (
              select workload, design, {{ day_of_run() }} as day, failure_cause as subject, bool_or(failure_cause_kind = 'class') as is_class,
                  {{ weighted_count() }} as hits, count(*) as risk_runs
              from {{ ref('windowed_runs') }}
              where experiment = 'production' and has_root and failure_cause is not null
              group by all
          ),
          causes as (
              select workload, design, subject, bool_or(is_class) as is_class, sum(hits) as own_hits
              from ended
              group by all
              having sum(risk_runs) >= {{ var('finding_min_count') }}
          ),
          designs as (
              select workload, design, sum(estimated_failed_runs) as all_failed, sum(estimated_ended_runs) as all_ended
              from {{ ref('int_production_days') }}
              group by all
          )
          select
              workload, design, day, subject, coalesce(hits, 0) as hits, estimated_ended_runs as trials, runs, risk_runs,
              -- The rate at which it would end enough of the failed runs, if the others fail as they usually do.
              greatest(
                  (all_failed - own_hits) / all_ended * {{ var('finding_cause_share') }} / greatest(1 - {{ var('finding_cause_share') }}, 1e-9), 1e-9
              ) as own_threshold
          from causes
          inner join designs using (workload, design)
          inner join {{ ref('int_production_days') }} using (workload, design)
          left join (select workload, design, day, true as is_judged from {{ judged_days() }}) using (workload, design, day)
          left join ended using (workload, design, day, subject)
          where is_judged or not causes.is_class
      shown_by:
        look_at: The mark is where the run ended. The trouble may have begun in the steps before it.
        spans: "{{ mark_ending() }}"
    columns:
      - name: subject
        description: The class, limit, kind of a model's error, tool or type of error.
      - name: figure
        description: Its share of the failed runs.
      - name: risk_runs
        description: The runs that it ended.

unit_tests:
  - name: a_cause_is_common_and_no_coincidence
    description: >
      Of 40 failures, four are too few, and interruptions are no fault. Ten runs scored low after an error of `search`, but so
      many succeeded after one that they fail no more than the others.
    model: finding_failure_cause
    given:
      - input: ref('failure_causes')
        format: sql
        rows: |
          select 'w' as workload, 'e' as experiment, 'd' as design, *, runs / 40 as share
          from (values ('timeout', 'model', 10), ('search', 'tool', 10), ('auth', 'model', 4), ('interrupted', 'person', 8), (null, null, 8))
              as causes (cause, cause_kind, runs)
      - input: ref('windowed_runs')
        format: sql
        rows: |
          select 'w' as workload, 'e' as experiment, 'd' as design, n::varchar as trace_id, n >= 40 as succeeded,
              if(n < 10, 'failed', 'completed') as outcome, ['timeout', 'search'][n // 10 + 1] as failure_cause
          from range(80) as runs (n)
      - input: ref('int_traces')
        format: sql
        rows: select n::varchar as trace_id, ['timeout', 'search', null, null, 'search'][n // 10 + 1] as fault from range(80) as runs (n)
    expect:
      rows:
        - {headline: 10 of 40 failed runs end on a model call that met `timeout`, figure: 0.25, risk_runs: 10}

  - name: a_limit_that_no_success_came_near_is_not_to_be_raised
    model: finding_failure_cause
    given:
      - input: ref('failure_causes')
        rows: [{workload: w, experiment: e, design: d, cause: max_steps, cause_kind: limit, runs: 5, share: 1}]
      - input: ref('windowed_runs')
        format: sql
        rows: |
          select 'w' as workload, 'e' as experiment, 'd' as design, n >= 5 as succeeded, if(n < 5, 'max_steps', null) as failure_cause,
              if(n < 5, 50, n) as model_calls
          from range(25) as runs (n)
    expect:
      rows:
        - advice: >-
            No run that succeeded needed more than 24 model calls, so a higher limit is unlikely to help. Read the last steps of
            the examples for the loop.
