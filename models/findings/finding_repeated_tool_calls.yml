models:
  - name: finding_repeated_tool_calls
    description: One row per design whose runs call a tool again, with the same arguments, and get the same result.
    meta:
      looks_for:
        topic: repeated tool calls
        needs: 1
        what: run with tool arguments and results
        has: "{{ most_in_a_design('count_if(tool_calls > 0 and repeated_tool_calls is not null)') }}"
      watch:
        threshold: "{{ var('finding_repeat_share') }}"
        counts: |
          {% set joins %}
              left join (
                  select trace_id, count(*) as repeats, sum(saving_usd) as saving_usd
                  from {{ ref('int_tool_waste') }} where is_wasted_repeat group by trace_id
              ) using (trace_id)
          {% endset %}
          {{ counts_by_run('coalesce(repeats, 0 * repeated_tool_calls)', 'tool_calls', cost_usd='saving_usd', joins=joins) }}
      shown_by:
        look_at: Each marked call has the arguments of an earlier one, and got the same result.
        spans: |
          select example, span_id, 'a needless repeat' as note
          from {{ example_steps() }}
          inner join int_tool_waste using (trace_id, tool_number)
          where is_wasted_repeat
    columns:
      - name: subject
        description: The tool with the most repeats.
      - name: figure
        description: The share of tool calls that are wasted repeats.
      - name: cost_usd
        description: The cost of the model calls that asked for nothing else.

unit_tests:
  - name: tool_repeats_must_be_five_and_a_twentieth
    model: finding_repeated_tool_calls
    given:
      - input: ref('tool_usage')
        format: csv
        rows: |
          design,tool,calls,wasted_repeats,repeat_saving_usd,estimated_calls,estimated_wasted_repeats
          loops,search,60,4,2,60,4
          loops,read,40,1,1,40,1
          few,search,10,4,1,10,4
          rare,search,101,5,1,101,5
          favoured,search,50,10,1,410,10
    expect:
      rows:
        - {design: loops, figure: 0.05, cost_usd: 3, headline: "5 of 100 tool calls repeat an earlier one exactly, 4 of them to `search`"}

  - name: work_that_another_stage_did_is_no_loop
    model: finding_repeated_tool_calls
    given:
      - input: ref('tool_usage')
        rows: [{workload: w, experiment: e, design: d, tool: search, calls: 10, wasted_repeats: 5, estimated_calls: 10, estimated_wasted_repeats: 5}]
      - input: ref('windowed_runs')
        rows: [{trace_id: a, workload: w, experiment: e, design: d}]
      - input: ref('int_tool_rows')
        format: sql
        rows: |
          select 'a' as trace_id, n as tool_number, n % 5 as arguments_digest, n >= 5 as is_repeat, false as is_handoff,
            if(n < 5, 'plan', 'act') as stage
          from range(10) as calls (n)
    expect:
      rows:
        - advice: "Hand tool results on between stages, above all to `act`: 5 of the repeats redo what another stage did."
          example_trace_ids: [a]
