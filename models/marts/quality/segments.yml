vars:
  - name: finding_segment_ratio
    type: number
    default: 2
    min: 1
    description: How many times as often the runs of a segment must fail, or how many times as long they must take.
  - name: finding_segment_gap
    type: number
    default: 0.05
    max: 1
    description: How far a segment's failure rate must lie above the others'.
  - name: segment_false_rate
    type: number
    default: 0.05
    max: 1
    description: The most chance that a workload in which nothing differs has a segment.
  - name: segment_max_failure_rate
    type: number
    default: 0.95
    max: 1
    description: An attribute of unknown meaning whose runs fail more often than this is taken to be set by the failure.
  - name: segment_max_runs
    type: integer
    default: 10000
    min: 1
    description: How many of a design's latest runs are searched for segments.
  - name: segment_max_candidates
    type: integer
    default: 10
    min: 1
    description: How many of the values that look worst are tested, in each design and for each metric.

models:
  - name: segments
    description: One row per design and value of an attribute, model or class whose runs fail far more, or take far longer, beyond chance.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, experiment, design, metric, key, value]}
    columns:
      - name: metric
        description: "`failure_rate` or `latency`."
      - name: subject
        description: The key and the value, as a finding quotes them.
      - name: key
        description: The attribute, or `model`, `class`, `release`, `environment` or `user_id`.
      - name: value
        description: Its value in these runs.
      - name: runs
        description: How many have it, of the design's latest `segment_max_runs`.
      - name: other_runs
        description: How many do not.
      - name: figure
        description: Their failure rate, or the geometric mean of their seconds.
      - name: others_figure
        description: The same for the other runs.
      - name: excess_failed_runs
        description: Their failures, beyond those that the others' rate would give.
      - name: tests
        description: How many comparisons were tried in the workload.
      - name: place
        description: Its place among the candidates that were tested for the design and metric, from 1 for the strongest.

unit_tests:
  - name: a_segment_is_what_was_given_and_not_what_goes_with_it
    description: >
      Half of one tenant's 100 runs fail, and 30 of the other 300. Its plan, which one more tenant has, is not blamed with it, and
      nor are the two attributes that a failure sets. One region takes 8 s and not 2. The three conversations of a branch that
      always fail are too few.
    model: segments
    given:
      - input: ref('windowed_runs')
        format: sql
        rows: |
          select
              n::varchar as trace_id, 'w' as workload, 'e' as experiment, 'd' as design, true as has_root, 1 as sampling_weight,
              'completed' as outcome, null as conversation_id, n // 4 % if(n % 4 = 0, 2, 10) > 0 as succeeded, if(n % 7 = 0, 8, 2) as wall_seconds,
              map {
                  'metadata.tenant': 't' || n % 4, 'plan': if(n % 4 < 2, 'gold', 'free'), 'region': if(n % 7 = 0, 'ap', 'eu'),
                  'app.status': if(succeeded, 'a', 'b'), 'page': if(succeeded, 'thanks', 'sorry')
              } as attributes
          from range(400) as runs (n)
          union all
          select 'c' || n, 'chat', 'e', 'd', true, 1, 'completed', (n // 10)::varchar, n >= 30 and n // 10 % 5 != 4, 2, map {'host': if(n < 30, 'a', 'b')}
          from range(200) as turns (n)
      - input: ref('int_run_times')
        format: sql
        rows: select n::varchar as trace_id, 'model' as kind from range(400) as runs (n)
    expect:
      rows:
        - {subject: tenant=t0, figure: 0.5, others_figure: 0.1, excess_failed_runs: 40}
        - {subject: region=ap, figure: 8, others_figure: 2}
