models:
  - name: int_unpaired_days
    description: One row per pair of levels, side and day on which that side's runs count, with their weight.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [pair_id, side, day]}

unit_tests:
  - name: a_canary_is_compared_on_shared_days_and_a_cutover_on_adjacent_ones
    description: Release 2 shares the second day with 1. Release 3 replaces it at noon on the fourth.
    model: int_unpaired_days
    overrides: {vars: {max_unpaired_levels: 2}}
    given:
      - input: ref('windowed_runs')
        format: sql
        rows: |
          select 'w' as workload, 'e' as experiment, release, timestamp '2025-12-31' + to_days(day) + to_hours(first_hour + hour) as started_at
          from (values ('1', 1, 0), ('1', 2, 0), ('2', 2, 0), ('2', 3, 0), ('2', 4, 2), ('3', 4, 12), ('3', 5, 0))
              as days (release, day, first_hour), range(10) as hours (hour)
    expect:
      format: csv
      rows: |
        baseline,level,own,day,is_same_days
        1,2,1,2026-01-02,true
        1,2,2,2026-01-02,true
        2,3,2,2026-01-02,false
        2,3,2,2026-01-03,false
        2,3,2,2026-01-04,false
        2,3,3,2026-01-04,false
        2,3,3,2026-01-05,false

  - name: version_numbers_order_releases_that_began_on_one_day
    description: The canary happens to have the first run.
    model: int_unpaired_days
    given:
      - input: ref('windowed_runs')
        rows:
          - {workload: w, experiment: e, release: v1.10, started_at: "2026-01-01 01:00:00"}
          - {workload: w, experiment: e, release: v1.9, started_at: "2026-01-01 02:00:00"}
    expect:
      rows:
        - {baseline: v1.9, level: v1.10, side: baseline}
        - {baseline: v1.9, level: v1.10, side: level}
