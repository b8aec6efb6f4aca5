models:
  - name: int_periods
    description: One row per rate that is a finding or once was, with its dates and the sums of its latest period.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [id]}

unit_tests:
  - name: a_fix_needs_thirty_runs_and_proof
    description: >
      300 of 1,000 runs cost $1 each, against a threshold of 5%. Then `fixed` has 2 in 500, which saves 150 - 2 dollars.
      `few` has none in 29 runs. `unsure` has none in 40, which 5% would give one time in eight. `back` was fixed, and came back.
    model: int_periods
    given:
      - input: ref('int_eras')
        format: sql
        rows: |
          select id, 'w' as workload, date '2026-03-01' + day as first_day, first_day + 9 as last_day,
            if(hits > 0, first_day, null) as first_hit_day, runs, hits, runs as trials, hits as cost_usd, 0.05 as threshold,
            hits as hits_squared, hits as hits_by_trials, runs as trials_squared, 0 as day_variance, 0 as day_trials_squared
          from (values
            ('fixed', 0, 1000, 300), ('fixed', 10, 500, 2), ('few', 0, 1000, 300), ('few', 10, 29, 0),
            ('unsure', 0, 1000, 300), ('unsure', 10, 40, 0), ('back', 0, 1000, 300), ('back', 10, 500, 0), ('back', 20, 100, 20)
          ) as eras (id, day, runs, hits)
      - input: ref('int_presents')
        rows: [{workload: w, present_day: 2026-03-30}]
    expect:
      rows:
        - {id: fixed, first_seen: 2026-03-01, fixed_on: 2026-03-11, saved_usd: 148}
        - {id: few, first_seen: 2026-03-01}
        - {id: unsure, first_seen: 2026-03-01}
        - {id: back, first_seen: 2026-03-21}

  - name: a_regression_is_what_lies_above_the_usual
    description: Cost went from $1 a run to $4, so $300 of the $400 is its doing. A rise to $1.20 is under a quarter.
    model: int_periods
    given:
      - input: ref('int_eras')
        format: sql
        rows: |
          select id, 'w' as workload, 'cost_per_run' as measure, date '2026-03-01' + day as first_day, first_day + 9 as last_day,
            100 as runs, 100 as runs_with_hits, hits, 100 as trials, hits as cost_usd, 0 as threshold, if(day > 0, 1, null) as rate_before,
            hits ** 2 / 100 as hits_squared, hits as hits_by_trials, 100 as trials_squared, 0 as day_variance, 0 as day_trials_squared
          from (values ('large', 0, 100), ('large', 10, 400), ('small', 0, 100), ('small', 10, 120)) as eras (id, day, hits)
      - input: ref('int_presents')
        rows: [{workload: w, present_day: 2026-03-20}]
    expect:
      rows: [{id: large, changed_on: 2026-03-11, rate: 4, earlier_rate: 1, cost_usd: 300}]

  - name: a_fix_that_held_for_a_week_is_the_usual_level
    description: >
      Cost fell from $4 a run to $1, and went back, when the four weeks before averaged $3.50. After seven days at $1 that
      is a regression. After three it is the end of a dip.
    model: int_periods
    given:
      - input: ref('int_eras')
        format: sql
        rows: |
          select id, 'w' as workload, 'cost_per_run' as measure, date '2026-03-01' + day as first_day, first_day + 2 as last_day,
            100 as runs, 100 as runs_with_hits, hits, 100 as trials, 0 as threshold, if(day > 30, 3.5, null) as rate_before,
            hits ** 2 / 100 as hits_squared, hits as hits_by_trials, 100 as trials_squared, 0 as day_variance, 0 as day_trials_squared
          from (values ('relapse', 0, 400), ('relapse', 30, 100), ('relapse', 37, 400), ('dip', 0, 400), ('dip', 30, 100), ('dip', 33, 400))
            as eras (id, day, hits)
      - input: ref('int_presents')
        rows: [{workload: w, present_day: 2026-04-10}]
    expect:
      rows: [{id: relapse, rate: 4, earlier_rate: 1}]
