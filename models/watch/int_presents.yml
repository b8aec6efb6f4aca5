models:
  - name: int_presents
    description: One row per workload in production, with its present day and its last whole day.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload]}

unit_tests:
  - name: half_a_day_is_not_whole_and_a_wrong_clock_is_no_day
    description: Runs come each hour. `cut` stops at noon on its third day. `stray` has one more run, in 2099.
    model: int_presents
    given:
      - input: ref('windowed_runs')
        format: sql
        rows: |
          select workload, 'production' as experiment, timestamptz '2026-03-01' + to_hours(hour) as started_at
          from (values ('whole', 72), ('cut', 60), ('stray', 72)) as loads (workload, hours), range(hours) as clock (hour)
          union all select 'stray', 'production', timestamptz '2099-01-01'
    expect:
      rows:
        - {workload: whole, present_day: 2026-03-03, last_whole_day: 2026-03-03}
        - {workload: cut, present_day: 2026-03-03, last_whole_day: 2026-03-02}
        - {workload: stray, present_day: 2026-03-03, last_whole_day: 2026-03-03}
