models:
  - name: cache_misses
    description: One row per design, stage and cause of cache misses.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [workload, experiment, design, stage, cause]}
    columns:
      - name: cause
        description: >
          caching_off, model_changed, host_changed, tools_changed, system_changed, history_changed, settings_changed, expired,
          history_not_cached, not_cached, opening_not_shared, or unknown where not all the text was captured.
      - name: calls
        description: Calls that missed.
      - name: missed_tokens
        description: The tokens that the calls could have read from the cache, less those that they did read.
      - name: cost_usd
        description: What those tokens cost, less what they would have cost as reads.
      - name: runs
        description: Runs with such a miss.
      - name: expired_calls
        description: Calls that came after the cache's lifetime. Mending another cause alone does not help them.
      - name: rewriting_calls
        description: Calls that wrote most of what they missed to the cache again.
      - name: idle_seconds_p50
        description: The median time from the end of the call before.
      - name: worst_trace_id
        description: The run of the call that missed the most tokens.
      - name: worst_span_id
        description: The call that missed the most tokens.
      - name: changed_position
        description: The first block of the worst call that differs from the call before it, as in `messages.position`.
      - name: changed_kind
        description: The kind of the first block that differs.
      - name: changed_tool
        description: The tool of the first block that differs, if it has one.
      - name: changed_offset
        description: How many characters of that block were the same.
      - name: estimated_cost_usd
        description: What `cost_usd` would be had no trace been sampled out.
      - name: saving_usd
        description: >
          The stage's bill, less its bill with the remedy, which may be negative. It is NULL where no remedy can be replayed.
      - name: estimated_saving_usd
        description: What `saving_usd` would be had no trace been sampled out.
      - name: remedy
        description: mark_history, mark_history_for_an_hour, mark_opening, keep_for_an_hour or keep_the_same, whichever saves most.
      - name: terms
        description: Whose terms the worst call's cache is asked for in, which is anthropic, bedrock, openai or google.
      - name: must_ask
        description: Whether the worst call's model caches only what a request marks.
      - name: turn_start_calls
        description: Calls whose predecessor was in an earlier run of the conversation.
      - name: stage_read_tokens
        description: The tokens that all of the stage's calls did read from the cache.
      - name: example_trace_ids
        description: The five runs that missed the most tokens.

unit_tests:
  - name: a_changed_prefix_is_located_and_priced
    description: >
      In these tests, 1,000 tokens cost $3, or $1 to read, $4 to write and $6 to write for an hour. The second call could have
      read 2,000 tokens and read 200. It wrote 1,000 of the missed 1,800 again: 4 + 2.4 - 1.8. Only those were marked, so
      only they would be read once the prompt holds still: 4 - 1. "Café, it is 9:0" is the same in both prompts.
    model: cache_misses
    given:
      - input: ref('windowed_runs')
        format: sql
        rows: select timestamp '2026-01-01' as started_at, 'a' as trace_id
      - input: ref('int_distinct_calls')
        format: sql
        rows: |
          select 1 as requests, false as is_error, false as is_judge, false as has_unseen_requests, 0 as output_tokens,
            second * 1e9 as start_ns, (second + 2) * 1e9 as end_ns, * exclude (second)
          from (values ('a', 'claude', 1, 0, 2000, 0, 0, 50), ('a', 'claude', 2, 10, 2200, 200, 1000, 50))
            as calls (trace_id, model, call_number, second, input_tokens, cache_read_tokens, cache_write_tokens, input_chars)
      - &prices
        input: ref('model_prices')
        format: sql
        rows: |
          select unnest(['claude', 'other']) as model, date '1900-01-01' as valid_from, date '9999-01-01' as valid_until,
            0 as from_second, 86400 as until_second, -1 as above_input_tokens, 1e9 as up_to_input_tokens, 1 as output_usd,
            3000 as input_usd, 1000 as cache_read_usd, 4000 as cache_write_usd, 6000 as cache_write_1h_usd
      - input: ref('int_blocks')
        format: csv
        rows: |
          trace_id,call_number,direction,position,kind,digest,chars
          a,1,input,1,system,1,16
          a,1,input,2,user,3,9
          a,2,input,1,system,2,16
          a,2,input,2,user,3,9
          a,2,input,3,user,4,9
      - input: ref('int_text_places')
        rows:
          - {trace_id: a, digest: 1, text: "Café, it is 9:00"}
          - {trace_id: a, digest: 2, text: "Café, it is 9:05"}
    expect:
      rows:
        - {cause: system_changed, calls: 1, missed_tokens: 1800, cost_usd: 4.6, saving_usd: 3, changed_position: 1, changed_offset: 15}

  - name: a_longer_lifetime_pays_for_every_write
    description: >
      Runs a and b wait ten minutes, with no text captured. With an hour's cache, a would pay 12 + 2 + 0.6 and not 8 + 8.4.
      Run e, of its design, missed nothing and would pay 4 more. Run b already wrote for an hour. Run c's calls overlap, so
      neither could read the other's cache, and d's second prompt is smaller, so it is another prompt. Run f's calls start
      301 seconds apart, which is too late only for a cache that is timed from a call's start. Run g's miss is partial.
    model: cache_misses
    given:
      - input: ref('windowed_runs')
        format: sql
        rows: select timestamp '2026-01-01' as started_at, unnest(['a', 'b', 'c', 'd', 'e', 'f', 'g']) as trace_id, if(trace_id = 'e', 'a', trace_id) as design
      - input: ref('int_distinct_calls')
        format: sql
        rows: |
          select 1 as requests, false as is_error, false as is_judge, false as has_unseen_requests, 0 as output_tokens,
            second * 1e9 as start_ns, (second + 2) * 1e9 as end_ns, * exclude (second)
          from (values
            ('a', 'claude', 1, 0, 2000, 0, 2000, 0), ('a', 'claude', 2, 600, 2100, 0, 2100, 0), ('e', 'claude', 1, 0, 2000, 0, 2000, 0),
            ('b', 'claude', 1, 0, 2000, 0, 2000, 2000), ('b', 'claude', 2, 600, 2100, 0, 2100, 2100),
            ('c', 'other', 1, 0, 2000, 0, 0, 0), ('c', 'other', 2, 1, 2000, 0, 0, 0),
            ('d', 'other', 1, 0, 2000, 0, 0, 0), ('d', 'other', 2, 600, 1900, 0, 0, 0),
            ('f', 'claude', 1, 0, 2000, 0, 2000, 0), ('f', 'claude', 2, 301, 2000, 0, 2000, 0),
            ('g', 'other', 1, 0, 9000, 0, 0, 0), ('g', 'other', 2, 301, 9100, 7976, 0, 0), ('g', 'other', 3, 310, 9200, 8077, 0, 0)
          ) as calls (trace_id, model, call_number, second, input_tokens, cache_read_tokens, cache_write_tokens, cache_write_1h_tokens)
      - *prices
    expect:
      format: csv
      rows: |
        design,cause,missed_tokens,saving_usd
        a,expired,2000,-2.2
        b,unknown,2000,
        f,expired,2000,2
        g,unknown,1024,

  - name: marking_is_replayed_in_the_way_that_saves_most
    description: >
      Every call begins with one system prompt of 2,000 tokens. Runs a, b and c never ask for the cache, and pay 45. With the
      opening marked they would pay 8 + 2 + 2 for it and 27 for the rest. Run d, of another workload, reads only its opening:
      its second call pays 2 + 15 and its first 2 + 12, where they could pay 6 + 4 and 2 + 16. Run f writes what e had
      written, and neither goes on, so they could pay 8 + 2 + 6 and not 24. Run g comes too late to read it.
    model: cache_misses
    given:
      - input: ref('windowed_runs')
        format: sql
        rows: select timestamp '2026-01-01' as started_at, unnest(['a', 'b', 'c', 'd', 'e', 'f', 'g']) as trace_id, translate(trace_id, 'bcfg', 'aaee') as workload
      - input: ref('int_distinct_calls')
        format: sql
        rows: |
          select 1 as requests, false as is_error, false as is_judge, false as has_unseen_requests, 0 as output_tokens,
            second * 1e9 as start_ns, (second + 2) * 1e9 as end_ns, * exclude (second)
          from (
            select *, 'claude' as model, input_tokens as input_chars, [{kind: 'system', tool: null, chars: 2000}] as composition
            from (values
              ('a', 1, 0, 5000, 0, 0), ('b', 1, 200, 5000, 0, 0), ('c', 1, 400, 5000, 0, 0),
              ('d', 1, 10, 6000, 2000, 0), ('d', 2, 20, 7000, 2000, 0),
              ('e', 1, 10, 3000, 0, 3000), ('f', 1, 20, 3000, 0, 3000), ('g', 1, 999, 2000, 0, 2000)
            ) as calls (trace_id, call_number, second, input_tokens, cache_read_tokens, cache_write_tokens)
          )
      - *prices
      - input: ref('int_blocks')
        format: sql
        rows: |
          select unnest(['a', 'b', 'c', 'd', 'd', 'e', 'f', 'g']) as trace_id, unnest([1, 1, 1, 1, 2, 1, 1, 1]) as call_number,
            'input' as direction, 1 as position, 'system' as kind, 1 as digest, 2000 as chars
    expect:
      format: csv
      rows: |
        workload,cause,calls,missed_tokens,cost_usd,remedy,saving_usd
        a,caching_off,2,4000,8,mark_opening,6
        d,history_not_cached,1,4000,8,mark_history,3
        e,opening_not_shared,1,2000,6,mark_opening,8
