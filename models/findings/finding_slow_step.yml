vars:
  - name: finding_slow_share
    type: number
    default: 0.4
    max: 1
    description: The share of a design's time that one tool, or retrying, must take to make a finding.

models:
  - name: finding_slow_step
    description: One row per design and tool that takes much of its runs' time, and one for retrying if that does.
    meta:
      looks_for:
        topic: slow steps
        needs: "{{ var('finding_min_count') }}"
        what: runs with timed tools or retries
        has: select max(runs) from {{ ref('time_composition') }} where kind in ('tool', 'retry') and not may_include_approval
      watch:
        threshold: "{{ var('finding_slow_share') }}"
        counts: |
          {% set waits %}
              select trace_id, if(kind = 'retry', 'retry', subject) as step, sum(ns) / 1e9 as seconds
              from {{ ref('int_run_times') }}
              where kind in ('tool', 'retry') and not may_include_approval
              group by all
          {% endset %}
          {# Only steps that reach the threshold in a few runs, since each is counted in every run. #}
          {% set joins %}
              inner join (
                  select workload, experiment, design, step
                  from ({{ waits }})
                  inner join {{ ref('windowed_runs') }} using (trace_id)
                  where seconds >= greatest({{ var('finding_slow_seconds') }}, {{ var('finding_slow_share') }} * wall_seconds)
                  group by all
                  having count(*) >= {{ var('finding_min_count') }}
              ) using (workload, experiment, design)
              left join ({{ waits }}) using (trace_id, step)
          {% endset %}
          {{ counts_by_run('coalesce(seconds, 0 * model_seconds)', 'wall_seconds', 'step', joins=joins) }}
      shown_by:
        look_at: The run waited for the marked calls.
        spans: |
          select example, span_id, if(subject = 'retry', 'a failed attempt', 'the slow tool') as note
          from {{ example_steps() }}
          where if(subject = 'retry', is_error, step = 'tool' and name = subject)
    columns:
      - name: subject
        description: The tool, or `retry`.
      - name: figure
        description: Its share of the time.

unit_tests:
  - name: a_slow_step_is_usual_and_not_a_person
    description: Retries of two models add up. In the other designs, one run hung, the time may be a person's, or it is too short to matter.
    model: finding_slow_step
    given:
      - input: ref('time_composition')
        format: csv
        rows: |
          workload,experiment,design,kind,subject,seconds,share,seconds_max,may_include_approval
          w,e,retries,retry,large,30,0.3,3,false
          w,e,retries,retry,small,20,0.2,2,false
          w,e,hung,tool,search,90,0.9,89,false
          w,e,logged,tool,search,90,0.9,9,true
          w,e,asks,person,search,90,0.9,9,false
          w,e,quick,tool,search,9,0.9,1,false
      - input: ref('windowed_runs')
        format: sql
        rows: |
          select 'w' as workload, 'e' as experiment, unnest(['retries', 'hung', 'logged', 'asks', 'quick']) as design, n::varchar as trace_id
          from range(10) as runs (n)
      - input: ref('int_run_times')
        format: sql
        rows: select n::varchar as trace_id, unnest(['retry', 'tool']) as kind, 'search' as subject, 5e9 as ns from range(10) as runs (n)
    expect:
      rows:
        - {design: retries, subject: retry, figure: 0.5}
