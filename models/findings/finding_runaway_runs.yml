vars:
  - name: finding_runaway_share
    type: number
    default: 0.1
    max: 1
    description: The share of input that a limit on model calls must save, in runs that fail, to make a finding.
  - name: finding_lost_success_share
    type: number
    default: 0.01
    max: 1
    description: The share of successes that such a limit may lose.
  - name: finding_min_successes
    type: integer
    default: 20
    min: 1
    description: The fewest successful runs from which such a limit is drawn.

models:
  - name: finding_runaway_runs
    description: One row per design whose failing runs go on long after nearly every success has finished.
    meta:
      looks_for:
        topic: runaway runs
        needs: "{{ var('finding_min_successes') }}"
        what: successful runs with their usage
        has: select max(successes) from {{ ref('step_limits') }} where saved_share is not null
      watch:
        threshold: "{{ var('finding_runaway_share') }}"
        counts: >
          select
              workload, design, day, any_value(days.runs) as runs, any_value(effective_runs) as effective_runs,
              {{ weighted_count('step > call_limit and not has_succeeded', 'input_tokens') }} as hits,
              {{ weighted_count(each='input_tokens') }} as trials,
              sum(if(step > call_limit, cost_usd, 0 * cost_usd)) as cost_usd
          from {{ ref('int_step_parts') }}
          inner join (
              select workload, experiment, design, min(call_limit) as call_limit
              from {{ ref('step_limits') }}
              where experiment = 'production' and lost_share <= {{ var('finding_lost_success_share') }}
              group by all
          ) using (workload, experiment, design)
          inner join {{ ref('int_production_days') }} as days using (workload, design, day)
          group by all
      shown_by:
        look_at: The marked calls came after the limit, and the run still failed. See whether they go round in a circle.
        spans: |
          select example, span_id, 'past the limit' as note
          from examples
          inner join llm_calls using (trace_id)
          where {{ is_turn_of_loop() }}
          qualify row_number() over (partition by example order by call_number) > subject::integer
    columns:
      - {name: subject, description: The limit on a run's model calls.}
      - {name: figure, description: The share of input that the limit would have saved.}
      - {name: cost_usd, description: What the calls beyond the limit cost.}

unit_tests:
  - name: the_limit_loses_the_fewest_successes_and_then_saves_most
    description: In the other designs, long runs succeed too, the saving is in one long success, or too few runs succeed.
    model: finding_runaway_runs
    given:
      - input: ref('step_limits')
        format: csv
        rows: |
          design,call_limit,runs_stopped,failures_stopped,successes_lost,successes,lost_share,saved_share,saved_share_in_failures,saving_usd
          stuck,9,6,5,1,100,0.01,0.5,0.49,5
          stuck,10,5,5,0,100,0,0.4,0.4,4
          stuck,11,5,5,0,100,0,0.3,0.3,3
          long,10,7,5,2,100,0.02,0.5,0.4,5
          one_success,10,3,2,1,100,0.01,0.2,0.09,2
          few,10,5,5,0,19,0,0.4,0.4,4
    expect:
      rows:
        - design: stuck
          cost_usd: 4
          headline: 5 runs went past 10 model calls, and spent 40% of the input after that; no run that succeeded needed more
