vars:
  - name: finding_history_share
    type: number
    default: 0.333
    max: 1
    description: The share of the cost of conversations that earlier turns must be to make a finding.
  - name: finding_history_tokens
    type: integer
    default: 1000
    description: The tokens of earlier turns that a later one must carry, on average, for them to be worth shortening.

models:
  - name: finding_carried_history
    description: One row per design whose conversations spend much of their cost on sending earlier turns again.
    meta:
      looks_for:
        topic: long conversations
        needs: "{{ var('finding_min_count') }}"
        what: later turns with their messages and price
        has: >
          select max(runs) from (
              select sum(runs) as runs from {{ ref('turn_costs') }} where turn > 1 and history_cost_usd is not null
              group by workload, experiment, design
          )
      watch:
        threshold: "{{ var('finding_history_share') }}"
        counts: >
          {{ counts_by_run(
              'history_cost_usd', 'runs.cost_usd', cost_usd='history_cost_usd', joins='inner join ' ~ ref('int_turns') ~ ' using (trace_id)'
          ) }}
      shown_by:
        look_at: The marked call opens this turn. It is sent the earlier turns again, and so are the calls after it.
        spans: |
          select example, span_id, format('turn {}: about {:,} tokens are earlier turns', turn, history_tokens) as note
          from examples
          inner join int_turns using (trace_id)
          inner join llm_calls using (trace_id)
          qualify row_number() over (partition by example order by input_tokens >= history_tokens desc, call_number) = 1
    columns:
      - {name: figure, description: The share of the cost of conversations that is for earlier turns.}
      - {name: cost_usd, description: What they cost.}

unit_tests:
  - name: earlier_turns_must_be_a_third_of_the_cost_and_long
    model: finding_carried_history
    given:
      - input: ref('turn_costs')
        format: csv
        rows: |
          design,turn,runs,history_tokens_mean,history_cost_usd,estimated_history_cost_usd,estimated_cost_usd
          long,1,5,0,0,0,3
          long,2,5,9000,4,4,7
          cheap,2,5,9000,3,3,10
          short,2,5,900,4,4,10
          few,2,4,9000,4,4,10
    expect:
      rows: [{design: long, cost_usd: 4, headline: Earlier turns are 40% of what conversations cost}]
