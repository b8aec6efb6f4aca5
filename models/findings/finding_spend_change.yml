models:
  - name: finding_spend_change
    description: One row per workload and day on which its spend jumped.
    meta:
      looks_for:
        topic: jumps in spend
        needs: "{{ var('spend_min_days') + 1 }}"
        what: days of priced production
        has: |
          select max(days) from (
            select count(distinct day) as days from {{ ref('daily_spend') }}
            where experiment = 'production' and cost_usd > 0
            group by workload
          )
      shown_by:
        look_at: This is among the day's costliest runs. Its costliest calls are marked.
        spans: "{{ mark_costly_calls() }}"
    columns:
      - name: subject
        description: The value that explains most of it, or else volume, or cost per run.
      - name: figure
        description: The day's spend over what was expected.
      - name: cost_usd
        description: The day's excess.

unit_tests:
  - name: a_jump_names_its_day_and_cause
    model: finding_spend_change
    given:
      - input: ref('spend_changes')
        format: csv
        rows: |
          workload,day,cost_usd,expected_usd,excess_usd,runs,usual_runs,is_volume,dimension,value
          w,2026-03-03,40,10,30,100,100,false,model,huge
          w,2026-03-17,30,10,20,300,100,true,tenant,acme
    expect:
      rows:
        - {cost_usd: 30, headline: "Spend on 2026-03-03 was $40.00, 4 times what was expected: mostly model `huge`"}
        - cost_usd: 20
          headline: >-
            Spend on 2026-03-17 was $30.00, 3 times what was expected: volume rose to 300 runs from 100, mostly with `tenant` `acme`

  - name: only_a_name_is_quoted
    model: finding_spend_change
    given:
      - input: ref('spend_changes')
        rows:
          - {dimension: metadata.topic, value: "Is it covered?", second_dimension: user, second_value: ann@example.com}
          - {dimension: user, value: u_17, second_dimension: stage, second_value: Senior Analyst}
    expect:
      rows:
        - subject: metadata.topic
          advice: Find what changed that day for one value of `metadata.topic`. Most of the rise is also on one user.
        - subject: u_17
          advice: Find what changed that day for user `u_17`. Most of the rise is also on stage `Senior Analyst`.
