vars:
  - name: finding_cache_share
    type: number
    default: 0.05
    max: 1
    description: The share of a design's spend that must be at stake in one cause of cache misses to make a finding.

models:
  - name: finding_cache_misses
    description: One row per design and cause of cache misses in which much of its spend is at stake.
    meta:
      looks_for:
        topic: cache misses
        needs: 1
        what: run that reports cache reads
        has: "{{ most_in_a_design('count(cache_read_tokens)') }}"
      watch:
        threshold: "{{ var('finding_cache_share') }}"
        figure: "null"
        # A miss is worth the part of its cost that the remedy for its stage saves.
        counts: |
          {% set joins %}
              inner join (select distinct workload, experiment, design, cause from {{ ref('cache_misses') }}) using (workload, experiment, design)
              left join (
                  select missing_trace_id as trace_id, cause, sum(misses.cost_usd * coalesce(saving_usd / nullif(stages.cost_usd, 0), 1)) as stake_usd
                  from {{ ref('int_cache_misses_4_replay') }} as misses
                  inner join (from {{ ref('cache_misses') }} where {{ can_be_helped() }}) as stages using (workload, experiment, design, cause)
                  where misses.stage is not distinct from stages.stage
                  group by all
              ) using (trace_id, cause)
          {% endset %}
          {{ counts_by_run('coalesce(stake_usd, 0)', 'if(cache_read_tokens is null, null, runs.cost_usd)', 'cause', 'stake_usd', joins=joins) }}
      shown_by:
        look_at: The marked calls could have read their prompt from the cache, and paid for it again.
        spans: |
          select example, span_id, concat('missed the cache', format(' for {:,} tokens', coalesce(misses.missed_tokens, worst.missed_tokens))) as note
          from examples
          inner join int_cache_misses_4_replay as stages on trace_id = missing_trace_id and subject = stages.cause
          inner join llm_calls as calls using (trace_id)
          left join int_cache_misses_2_causes as misses using (trace_id, call_number)
          -- Of the calls that missed only a shared opening, a build keeps just each stage's worst.
          where calls.stage is not distinct from stages.stage
              and (span_id = worst.span_id or misses.cause = subject or (is_off and misses.cause is not null))
    columns:
      - name: subject
        description: The cause.
      - name: figure
        description: The missed tokens.
      - name: cost_usd
        description: What the advice would save or, where `stake_is` says `cost`, what the tokens cost beyond the price of cache reads.

unit_tests:
  - name: one_cause_must_cost_a_twentieth_of_the_spend
    description: >
      Two stages lose $3 and $2 to one cause, which is 5% of $100. The second cause is just under that. The third is 9% of
      what was exported, but in runs that a sampler favoured: it is $9 of the traffic's $200.
    model: finding_cache_misses
    given:
      - input: ref('int_design_spend')
        rows: [{workload: w, experiment: e, design: d, spend_usd: 100, estimated_spend_usd: 200}]
      - input: ref('cache_misses')
        format: csv
        rows: |
          workload,experiment,design,stage,cause,calls,missed_tokens,cost_usd,changed_position,changed_kind,changed_offset,estimated_cost_usd
          w,e,d,answer,system_changed,3,3000,3,2,system,15,6
          w,e,d,triage,system_changed,2,2000,2,1,system,0,4
          w,e,d,answer,expired,9,4900,4.9,,,,9.8
          w,e,d,answer,not_cached,9,9000,9,,,,9
    expect:
      rows:
        - subject: system_changed
          cost_usd: 5
          headline: 5 calls miss the prompt cache because the system prompt changes, most of all in `answer`
          uncertainty: >-
            Counted: 5,000 tokens could have been read from the cache. The stake is what they cost, and not all of it may be
            saved. In the worst call, block 2 (system) is the first to differ, after 15 characters.

  - name: advice_is_given_only_where_it_can_work
    description: >
      Design a would save $6 in one stage and lose in the other. Design b's hour would cost more than it saves, and
      OpenAI sells d no longer one. Gemini reads most of what it could for c. Design e's two causes are one mistake.
    model: finding_cache_misses
    given:
      - input: ref('int_design_spend')
        format: sql
        rows: select 'w' as workload, 'e' as experiment, unnest(['a', 'b', 'c', 'd', 'e', 'f']) as design, 100 as estimated_spend_usd
      - input: ref('cache_misses')
        format: sql
        rows: |
          select 'w' as workload, 'e' as experiment, 9 as calls, 9000 as missed_tokens, 90000 as stage_read_tokens,
            600 as idle_seconds_p50, cost_usd as estimated_cost_usd, saving_usd as estimated_saving_usd, *
          from (values
            ('a', 'answer', 'caching_off', 20, 6, 'mark_opening', 'anthropic', true, 0),
            ('a', 'triage', 'caching_off', 30, -4, 'mark_history', 'anthropic', true, 0),
            ('b', 'answer', 'expired', 20, -1, 'keep_for_an_hour', 'anthropic', true, 0),
            ('c', 'answer', 'not_cached', 20, null, null, 'google', false, 0),
            ('d', 'answer', 'expired', 20, null, null, 'openai', false, 0),
            ('e', 'answer', 'not_cached', 20, null, null, 'openai', false, 0),
            ('e', 'answer', 'opening_not_shared', 10, null, null, 'openai', false, 0),
            ('f', 'answer', 'unknown', 10, null, null, 'anthropic', true, 7)
          ) as misses (design, stage, cause, cost_usd, saving_usd, remedy, terms, must_ask, turn_start_calls)
    expect:
      rows:
        - design: a
          cost_usd: 6
          stake_is: saving
          advice: Put `cache_control` at the end of the system prompt. Mark the last message only where a later call goes on from it.
        - {design: e, cost_usd: 20, stake_is: cost, advice: Send one `prompt_cache_key` with all the calls that begin alike.}
        - design: f
          cost_usd: 10
          stake_is: cost
          advice: >-
            7 of them come at the start of a user's turn. Look for what changes between turns: a mode, the thinking setting,
            a reminder in an early message, or earlier thinking that is dropped.
