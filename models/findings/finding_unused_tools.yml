models:
  - name: finding_unused_tools
    description: One row per design that offers tools which it never calls.
    meta:
      looks_for:
        topic: unused tools
        needs: "{{ var('finding_min_sample') }}"
        what: runs with tool definitions
        has: select max(offered_runs) from {{ ref('tool_usage') }}
      watch:
        figure: "null"
        counts: |
          {% set joins %}
              inner join (
                  select trace_id, count(*) as offered, count(unused.tool) as unused, sum(definition_cost_usd / offered_runs) as unused_usd
                  from {{ ref('int_run_tools') }}
                  inner join {{ ref('windowed_runs') }} using (trace_id)
                  left join (from {{ ref('tool_usage') }} where {{ is_unused_tool() }}) as unused using (workload, experiment, design, tool)
                  where is_offered
                  group by trace_id
              ) using (trace_id)
          {% endset %}
          {{ counts_by_run('unused', 'offered', cost_usd='unused_usd', joins=joins) }}
      shown_by:
        look_at: The marked calls pay for the definitions of tools that no run calls.
        spans: |
          select example, span_id, format('offers {} unused {}', count(*), if(count(*) = 1, 'tool', 'tools')) as note
          from examples
          inner join (select distinct trace_id, call_number, tool from int_blocks where kind = 'tool_definition') using (trace_id)
          semi join (from tool_usage where {{ is_unused_tool() }}) using (workload, experiment, design, tool)
          inner join llm_calls using (trace_id, call_number)
          group by example, span_id
    columns:
      - {name: figure, description: "The share of runs that called one of them, which is 0."}

unit_tests:
  - name: a_tool_is_unused_only_where_calls_are_traced_by_name
    description: >
      None in 100 leaves up to 3.84 / 103.84, or 3.7%. A design with no call, or a call under another name, proves
      nothing.
    model: finding_unused_tools
    given:
      - input: ref('tool_usage')
        format: csv
        rows: |
          workload, experiment, design, tool, offered_runs, calls, effective_offered_runs
          w, e, traced, search, 100, 5, 100
          w, e, traced, delete, 100, 0, 100
          w, e, traced, seldom_offered, 29, 0, 29
          w, e, untraced, delete, 100, 0, 100
          w, e, renamed, delete, 100, 0, 100
          w, e, renamed, files.delete, 0, 7, 0
    expect:
      rows:
        - design: traced
          headline: "`delete` is offered and never called"
          uncertainty: Offered in at least 100 runs. Up to 3.7% of runs could still call one (95% interval).

  - name: a_schema_for_structured_output_is_in_use
    description: The model asks for it, though nothing runs it.
    model: finding_unused_tools
    given:
      - input: ref('tool_usage')
        format: csv
        rows: |
          workload, experiment, design, tool, offered_runs, calls, unrun_runs, definition_share, definition_cost_usd
          w, e, d, search, 100, 5, 0, 0.1, 1
          w, e, d, Answer, 100, 0, 90, 0.1, 1
          w, e, d, delete, 100, 0, 0, 0.2, 2
          w, e, d, move, 100, 0, 0, 0.3, 3
    expect:
      rows: [{headline: "`move` and `delete` are offered and never called, at 50% of the input", cost_usd: 5}]
