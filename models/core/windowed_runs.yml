models:
  - name: windowed_runs
    description: >
      One row per run that the marts count: every run of an experiment, and production's within `window_days`.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [trace_id]}
    columns:
      - name: trace_id
        description: As in `runs`.
      - name: started_at
        description: As in `runs`.
      - name: workload
        description: As in `runs`.
      - name: experiment
        description: As in `runs`.
      - name: design
        description: As in `runs`.
      - name: task_id
        description: As in `runs`.
      - name: trial
        description: As in `runs`.
      - name: outcome
        description: As in `runs`.
      - name: score
        description: As in `runs`.
      - name: class
        description: As in `runs`.
      - name: failure_class
        description: As in `runs`.
      - name: route
        description: As in `runs`.
      - name: result
        description: As in `runs`.
      - name: enqueued_at
        description: As in `runs`.
      - name: factors
        description: As in `runs`.
      - name: task_class
        description: As in `runs`.
      - name: has_root
        description: As in `runs`.
      - name: succeeded
        description: As in `runs`.
      - name: failure_stage
        description: As in `runs`.
      - name: wall_seconds
        description: As in `runs`.
      - name: queue_seconds
        description: As in `runs`.
      - name: model_seconds
        description: As in `runs`.
      - name: tool_seconds
        description: As in `runs`.
      - name: coordination_seconds
        description: As in `runs`.
      - name: spans
        description: As in `runs`.
      - name: stages
        description: As in `runs`.
      - name: model_calls
        description: As in `runs`.
      - name: tool_calls
        description: As in `runs`.
      - name: retries
        description: As in `runs`.
      - name: handoffs
        description: As in `runs`.
      - name: fan_out
        description: As in `runs`.
      - name: slowest_worker_seconds
        description: As in `runs`.
      - name: input_tokens
        description: As in `runs`.
      - name: output_tokens
        description: As in `runs`.
      - name: cache_read_tokens
        description: As in `runs`.
      - name: cache_write_tokens
        description: As in `runs`.
      - name: cost_usd
        description: As in `runs`.
      - name: input_cost_usd
        description: As in `runs`.
      - name: output_cost_usd
        description: As in `runs`.
      - name: cache_read_cost_usd
        description: As in `runs`.
      - name: cache_write_cost_usd
        description: As in `runs`.
      - name: plan_steps
        description: As in `runs`.
      - name: replans
        description: As in `runs`.
      - name: recovery_input_tokens
        description: As in `runs`.
      - name: measured_input_tokens
        description: As in `runs`.
      - name: duplicated_input_tokens
        description: As in `runs`.
      - name: cross_stage_input_tokens
        description: As in `runs`.
      - name: duplicated_cost_usd
        description: As in `runs`.
      - name: calls_without_usage
        description: As in `runs`.
      - name: spans_with_dropped_attributes
        description: As in `runs`.
      - name: unreadable_facts
        description: As in `runs`.

unit_tests:
  - name: the_window_holds_only_production
    description: A run dated 2099 neither counts nor moves the window.
    model: windowed_runs
    overrides:
      vars: {window_days: 14}
    given:
      - input: ref('runs')
        format: sql
        rows: |
          select 'recent' as trace_id, 'production' as experiment, now() - interval 1 day as started_at
          union all select 'old', 'production', now() - interval 20 days
          union all select 'future', 'production', timestamptz '2099-01-01'
          union all select 'old_trial', 'trial', now() - interval 20 days
    expect:
      rows:
        - {trace_id: recent}
        - {trace_id: old_trial}
