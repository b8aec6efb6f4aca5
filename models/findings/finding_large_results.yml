vars:
  - name: finding_result_share
    type: number
    default: 0.333
    max: 1
    description: The share of input that one tool's results must be to make a finding.
  - name: finding_result_chars
    type: integer
    default: 2000
    description: The characters of those results that a call must carry, on average, for them to be large.

models:
  - name: finding_large_results
    description: One row per design and tool whose results are much of what its calls are sent.
    meta:
      looks_for:
        topic: large tool results
        needs: 1
        what: run with its messages
        has: "{{ most_in_a_design('count(measured_input_chars)') }}"
      watch:
        threshold: "{{ var('finding_result_share') }}"
        counts: |
          with parts as (
              select workload, design, day, if(kind in ('tool_result', 'user'), tool, null) as subject,
                  {{ weighted_count(each='coalesce(input_tokens, chars / 4)') }} as tokens, sum(avoidable_cost_usd) as cost_usd
              from {{ ref('int_input_parts') }}
              where experiment = 'production'
              group by all
          )
          select workload, design, day, subject, coalesce(tokens, 0) as hits, trials, cost_usd, runs, effective_runs
          from (select workload, design, day, sum(tokens) as trials from parts group by all)
          inner join {{ ref('int_production_days') }} using (workload, design, day)
          inner join (select distinct workload, design, subject from parts where subject is not null) using (workload, design)
          left join parts using (workload, design, day, subject)
      shown_by:
        look_at: The marked model calls are sent this tool's results. See how their input grows after each one.
        spans: |
          select example, span_id, format('sent {:,} characters of its results', sum(part.chars)::bigint) as note
          from examples
          inner join (select trace_id, span_id, unnest(composition) as part from llm_calls) using (trace_id)
          where part.tool = subject and part.kind in ('tool_result', 'user')
          group by example, span_id
    columns:
      - name: subject
        description: The tool.
      - name: figure
        description: Its results' share of the measured input.
      - name: cost_usd
        description: What they cost, in every call that carried them.

unit_tests:
  - name: results_must_be_a_third_of_the_input_and_long
    model: finding_large_results
    given:
      - input: ref('tool_usage')
        format: csv
        rows: |
          workload,experiment,design,tool,result_share
          w,e,d,fetch,0.4
          w,e,d,search,0.3
          w,e,toy,weather,0.5
          w,e,once,fetch,0.5
      - input: ref('input_composition')
        format: csv
        rows: |
          workload,experiment,design,kind,tool,estimated_calls,estimated_chars
          w,e,d,tool_result,fetch,10,40000
          w,e,d,tool_result,search,10,30000
          w,e,toy,tool_result,weather,10,1000
          w,e,once,tool_result,fetch,4,40000
    expect:
      rows: [{headline: "The results of `fetch` are 40% of the input"}]

  - name: one_conversation_needs_twice_the_share
    model: finding_large_results
    given:
      - input: ref('tool_usage')
        format: sql
        rows: |
          select 'w' as workload, 'e' as experiment, 'read' as tool, *
          from (values ('one', 0.4), ('two', 0.4), ('flooded', 0.7)) as shares (design, result_share)
      - input: ref('input_composition')
        format: sql
        rows: |
          select 'w' as workload, 'e' as experiment, unnest(['one', 'two', 'flooded']) as design, 'tool_result' as kind, 'read' as tool,
            10 as estimated_calls, 40000 as estimated_chars
      - input: ref('windowed_runs')
        format: sql
        rows: |
          select 'w' as workload, 'e' as experiment, *
          from (values ('one', 'a', 'x'), ('one', 'b', 'x'), ('two', 'c', 'y'), ('two', 'd', 'z'), ('flooded', 'e', null))
            as runs (design, trace_id, conversation_id)
      - input: ref('int_distinct_calls')
        format: sql
        rows: |
          select unnest(['a', 'b', 'c', 'd', 'e']) as trace_id, [{kind: 'tool_result', tool: 'read', chars: 4000}] as composition
    expect:
      rows: [{design: two}, {design: flooded}]

  - name: results_that_are_sent_as_user_messages_count
    description: In each of five runs, a call is sent the task, and a result of 3,000 characters after a word of introduction.
    model: finding_large_results
    given:
      - input: source('raw', 'spans')
        format: sql
        rows: |
          select run::varchar as trace_id, span_id, 'x' as name, start_ns, start_ns + 1 as end_ns, 0 as status_code, attributes
          from (values
              ('a', 1, map {'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': 'bash', 'gen_ai.tool.call.result': repeat('ok ', 1000)}),
              ('b', 3, map {'gen_ai.operation.name': 'chat', 'gen_ai.input.messages': to_json([
                  {role: 'user', content: repeat('task ', 200)}, {role: 'user', content: 'Observation: ' || repeat('ok ', 1000)}
              ])::varchar})
          ) as spans (span_id, start_ns, attributes), range(5) as runs (run)
    expect:
      rows: [{headline: "The results of `bash` are 75% of the input"}]
