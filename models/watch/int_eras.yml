models:
  - name: int_eras
    description: One row per rate and era, which is a stretch of days at one level.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [id, first_day]}

unit_tests:
  - name: steps_are_cut_and_rhythm_chance_and_a_first_week_are_not
    description: >
      Each day has 1,000 runs, of which 50 fail. In `step` 200 fail from day 20, and in `bump` on days 10 to 12. `weekends`
      has 100 on each of its four weekends, the last of which ends it. `chance` has 62 on its last day, and `young` is six days old.
    model: int_eras
    given:
      - input: ref('daily_counts')
        format: sql
        rows: |
          select id, 'w' as workload, date '2026-03-01' + n::integer as day, 1000 as trials, 1000 as trials_squared, 0.02 as threshold,
            case
              when (id = 'step' and n >= 20) or (id = 'bump' and n between 10 and 12) or (id = 'young' and n = 27) then 200
              when id = 'weekends' and n % 7 >= 5 then 100
              when id = 'chance' and n = 27 then 62
              else 50
            end as hits, hits as hits_squared, hits as hits_by_trials
          from unnest(['step', 'bump', 'weekends', 'chance', 'young']) as rates (id), range(28) as days (n)
          where id != 'young' or n >= 22
    expect:
      format: csv
      rows: |
        id, first_day, last_day
        step, 2026-03-01, 2026-03-20
        step, 2026-03-21, 2026-03-28
        bump, 2026-03-01, 2026-03-10
        bump, 2026-03-11, 2026-03-13
        bump, 2026-03-14, 2026-03-28
        weekends, 2026-03-01, 2026-03-28
        chance, 2026-03-01, 2026-03-28
        young, 2026-03-23, 2026-03-28
