models:
  - name: finding_repeated_requests
    description: One row per design whose runs send a model exactly what it has already answered.
    meta:
      looks_for:
        topic: repeated requests
        needs: 1
        what: run with its messages
        has: "{{ most_in_a_design('count(measured_input_chars)') }}"
      watch:
        threshold: "{{ var('finding_repeat_share') }}"
        counts: >
          select workload, design, day, {{ weighted_count(each='repeats') }} as hits, {{ weighted_count(each='requests') }} as trials,
              sum(repeat_cost_usd) as cost_usd, any_value(runs) as runs, any_value(effective_runs) as effective_runs
          from {{ ref('int_call_parts') }}
          inner join {{ ref('int_production_days') }} using (workload, design, day)
          where experiment = 'production'
          group by all
      shown_by:
        look_at: Each marked call sent the model a request that it had already answered in this run.
        spans: |
          select example, span_id, 'already answered' as note from examples inner join llm_calls using (trace_id) where is_repeat
    columns:
      - name: subject
        description: The stage with the most repeats.
      - name: figure
        description: The share of model calls that are repeats.
      - name: cost_usd
        description: What they cost.

unit_tests:
  - name: repeated_requests_must_be_five_and_a_twentieth
    model: finding_repeated_requests
    given:
      - input: ref('stage_summary')
        format: csv
        rows: |
          design,stage,calls,repeats,repeat_cost_usd,estimated_calls,estimated_repeats
          asks_again,draft,20,5,,20,5
          asks_again,check,30,0,0,30,0
          few,draft,10,4,1,10,4
          rare,draft,101,5,1,101,5
    expect:
      rows:
        - design: asks_again
          figure: 0.1
          cost_usd: null
          headline: 5 of 50 model calls send a request that was already answered, all of them in `draft`
