models:
  - name: conversations
    description: "One row per conversation: the runs of one workload and experiment that share a conversation id. In an evaluation, each design and trial has its own."
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [first_trace_id]}
    columns:
      - name: conversation_id
        description: The id that its runs share.
      - name: user_id
        description: The user of its first run that has one.
      - name: runs
        description: How many runs it has. Each run is one turn.
      - name: started_at
        description: The start of its first run.
      - name: cost_usd
        description: The cost of its runs; NULL if any has none.
      - name: duplicated_share
        description: The share of its measured input that an earlier call of the same run was sent, or that an earlier run was sent whole. Of characters, if no call reports usage.
      - name: duplicated_input_tokens
        description: The measured input tokens that had been sent before, as in `duplicated_share`.
      - name: design
        description: The design of its first run.
      - name: outcome
        description: The outcome of its last run.
      - name: failed_runs
        description: Runs that did not succeed.
      - name: ended_at
        description: The end of its last run.
      - name: first_trace_id
        description: Its first run.
      - name: score
        description: From 0 to 1, by an evaluation of the whole conversation. The scores of its runs do not count.
      - name: evaluations
        description: The latest label or value of each evaluation of the whole conversation, by name.

unit_tests:
  - name: what_an_earlier_run_was_sent_whole_is_duplicated
    description: >
      The second run is sent the first's 40 characters and 60 more, at half a token each, so 20 of the 70 tokens are duplicates.
      Another workload's conversation has the same id.
    model: conversations
    given:
      - input: ref('runs')
        format: csv
        rows: |
          trace_id,workload,experiment,conversation_id,started_at,outcome,cost_usd,measured_input_tokens,duplicated_input_tokens
          b,chat,production,c,2026-01-02,paused,2,50,0
          a,chat,production,c,2026-01-01,completed,1,20,0
          z,mail,production,c,2026-01-03,failed,,20,0
      - input: ref('int_blocks')
        format: csv
        rows: |
          trace_id,call_number,digest,chars,new_chars
          a,1,1,40,40
          b,1,1,40,40
          b,1,2,60,60
          z,1,1,40,40
      - input: ref('llm_calls')
        format: csv
        rows: |
          trace_id,call_number,input_tokens,input_chars
          b,1,50,100
    expect:
      format: csv
      rows: |
        workload,runs,outcome,cost_usd,duplicated_share
        chat,2,paused,3,0.285714286
        mail,1,failed,,0
