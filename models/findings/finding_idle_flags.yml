models:
  - name: finding_idle_flags
    description: One row per design and kind of flag that is raised often and has never changed an outcome.
    meta:
      looks_for:
        topic: idle flags
        needs: "{{ var('finding_min_sample') }}"
        what: flags of one kind
        has: select max(raised) from {{ ref('flag_outcomes') }}
      watch:
        figure: "null"
        counts: |
          {% set joins %}
              inner join (select workload, experiment, design, kind from {{ ref('flag_outcomes') }} where changed = 0) as idle
                  using (workload, experiment, design)
              left join (select distinct trace_id, kind from {{ ref('flags') }} where is_raised) as raised
                  on runs.trace_id = raised.trace_id and idle.kind is not distinct from raised.kind
          {% endset %}
          {{ counts_by_run('raised.trace_id is not null', subject='idle.kind', joins=joins) }}
      shown_by:
        look_at: The marked step raised the flag, and the run ended as it would have without it.
        spans: |
          select example, span_id, 'raised a flag that changed nothing' as note
          from examples
          inner join flags using (trace_id)
          inner join spans using (trace_id)
          where kind is not distinct from subject and is_raised
          qualify row_number() over (
              partition by example, raised_by
              order by name = kind desc, (stage = raised_by) is true desc, name = raised_by desc, start_ns, end_ns desc, span_id
          ) = 1
    columns:
      - {name: subject, description: The kind of flag.}
      - {name: figure, description: "The share that changed an outcome, which is 0."}

unit_tests:
  - name: flags_change_nothing_only_where_effects_are_recorded
    description: Where nothing can show what the flags did, there is no advice to drop them.
    model: finding_idle_flags
    given:
      - input: ref('flag_outcomes')
        format: csv
        rows: |
          design, kind, raised, changed
          traced, spelling, 1200, 0
          traced, price, 100, 1
          traced, rare, 29, 0
          untraced, spelling, 50,
    expect:
      rows:
        - design: traced
          headline: "`spelling` flags were raised 1,200 times and changed nothing"
