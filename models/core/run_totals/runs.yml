models:
  - name: runs
    description: "One row per run: a trace with any sign of an agent."
    guide:
      notes:
        - A workload is the job, an experiment is an evaluation or `production`, and a design is the way of doing the job that is under study. Group or filter by all three, so as not to mix evaluations with production.
        - "`outcome` says how a run ended, and `succeeded` whether it also did its job. Count failures with `not succeeded`."
        - "`cost_usd` is NULL if any one call has no price, so take total spend from `llm_calls`. `input_tokens` includes cache reads and writes, and `output_tokens` includes reasoning."
        - "`attributes['key']` reads any other attribute, as text. `windowed_runs` has the same columns, for the runs that the summed tables count."
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [trace_id]}
      - expression_is_true:
          arguments: {expression: "duplicated_input_tokens <= measured_input_tokens and measured_input_tokens <= input_tokens"}
    columns_from: run_facts
    columns:
      - name: started_at
        description: The first span's start.
      - name: outcome
        data_tests:
          - accepted_values: {values: [completed, failed, halted, paused]}
      - name: score
        description: >
          From 0 to 1: a label, `run.score`, or an evaluation. In a scored experiment, 0 for a run that failed or
          halted without one.
        data_tests:
          - accepted_range: {min_value: 0, max_value: 1}
      - name: factors
        description: The level of each experimental factor.
      - name: task_class
        description: >
          `run.class`, or `1`, `2` or `3+` by the task's commonest first plan. It says what the planner did, not what
          the task needed.
      - name: has_root
        description: Whether a span with no parent has arrived.
      - name: holds_several_runs
        description: Whether later runs joined this trace because its context leaked. Marts then count only its spend.
      - name: succeeded
        description: Whether it completed, has no failure class, and any score is at least `success_score`. NULL while it is paused.
      - name: wall_seconds
        description: From arrival on the queue to the last span's end.
        data_tests:
          - accepted_range: {min_value: 0}
      - name: queue_seconds
        description: From arrival to the start; NULL if no arrival is stated.
      - name: model_seconds
        description: The time in which a first attempt at a model call was running and no tool was, other than a tool that made the call.
      - name: tool_seconds
        description: The time in which a tool call was running, less any that `model_seconds` counts.
      - name: coordination_seconds
        description: The time after the queue that is neither `model_seconds` nor `tool_seconds`. It includes retries.
        data_tests:
          - accepted_range: {min_value: 0}
      - name: spans
        description: How many spans it has.
      - name: stages
        description: How many of its stages made a call or gave an output.
      - name: model_calls
        description: Requests to a model, failed ones included.
      - name: tool_calls
        description: Tool calls, without hand-offs.
      - name: retries
        description: Calls that repeat the one before.
      - name: handoffs
        description: Hand-offs and escalations.
      - name: fan_out
        description: The most workers that it dispatched together.
      - name: slowest_worker_seconds
        description: How long the slowest of the workers in `fan_out` took.
      - name: input_tokens
        description: The input tokens of the calls that report them, including cache reads and writes.
      - name: output_tokens
        description: The output tokens of the calls that report them, including reasoning.
      - name: cost_usd
        description: Its cost; NULL if any call's is unknown.
      - name: plan_steps
        description: The length of its first plan.
      - name: replans
        description: How many times an agent planned again. A plan that is only the rest of its previous plan does not count.
      - name: recovery_input_tokens
        description: Input from the start of the first re-plan on.
      - name: measured_input_tokens
        description: Input of the calls whose text was wholly captured.
      - name: duplicated_input_tokens
        description: The measured input tokens that an earlier call had already been sent.
      - name: cross_stage_input_tokens
        description: The duplicated input tokens that another stage had been sent.
      - name: calls_without_usage
        description: Answered calls that report no input tokens, and so are missing from its totals.
      - name: spans_with_dropped_attributes
        description: Spans from which the SDK's limits dropped attributes.
      - name: unreadable_facts
        description: The facts that were stated but could not be read.
      - name: score_name
        description: The evaluation that gave its score, if one did.
      - name: failure_cause
        description: "Why it did not succeed: its class, or else the limit, model's error, tool, type of error or failed span that it ended on. NULL if the trace shows none."
      - name: failure_cause_kind
        description: "Which of those it is: `class`, `limit`, `model`, `tool`, `error` or `span`; or `person`, for a run that was `interrupted`."
      - name: first_model
        description: The model that its first call asked for.
      - name: failure_type
        description: The class of the error that ended a run which did not succeed.
      - name: escalations
        description: Spans whose `span.type` is `escalation`.
      - name: judge_cost_usd
        description: What its judges cost, which is no part of `cost_usd`.
      - name: measured_input_chars
        description: Characters of input in the calls whose input is measured.
      - name: duplicated_input_chars
        description: The measured input characters that an earlier call had already been sent.
      - name: cross_stage_input_chars
        description: The duplicated input characters that another stage had been sent.
      - name: sampling_probability
        description: The chance that a sampler gave it of being kept.
      - name: sampling_weight
        description: How many runs of the traffic it stands for, which is 1 over that chance.
      - name: sampling_bits
        description: The random bits that the sampler drew, if they are not the end of the trace's id.
      - name: attributes
        description: The short attributes of the root span and of its resource. Where both have a key, the span's value is given.
      - name: tool_errors
        description: Tool calls that failed.
      - name: repeated_tool_calls
        description: Tool calls that repeat an earlier one. NULL if no arguments and results were captured.
      - name: repeated_requests
        description: Model calls that repeat an earlier one. NULL if no input is measured.

unit_tests:
  - name: one_unpriced_call_makes_the_cost_unknown
    description: A design with no planner takes its task's class from one that has. A health check is no run.
    model: runs
    given:
      - input: ref('int_traces')
        rows:
          - {trace_id: planned, plan_steps: 4, inferred_outcome: completed, has_sign_of_agent: true, spans: 3, facts: {task_id: x, score: 0.4}}
          - {trace_id: fused, inferred_outcome: completed, has_sign_of_agent: true, spans: 3, facts: {task_id: x}}
          - {trace_id: health, inferred_outcome: completed, has_sign_of_agent: false, spans: 1, facts: {}}
      - input: ref('llm_calls')
        format: csv
        rows: |
          trace_id,input_tokens,cost_usd
          planned,10,1
          planned,20,
          fused,5,2
    expect:
      format: csv
      rows: |
        trace_id,input_tokens,cost_usd,task_class,succeeded
        planned,30,,3+,false
        fused,5,2,3+,true

  - name: a_crash_scores_0_where_runs_are_scored
    description: >
      A completed run may yet be scored, and nothing in the second experiment is. In production, a crash scores 0 only
      on a task that has a score.
    model: runs
    given:
      - input: ref('int_traces')
        rows:
          - {trace_id: scored, inferred_outcome: completed, has_sign_of_agent: true, spans: 1, facts: {experiment: e, score: 1}}
          - {trace_id: crashed, inferred_outcome: failed, has_sign_of_agent: true, spans: 1, facts: {experiment: e}}
          - {trace_id: halted, has_sign_of_agent: true, spans: 1, facts: {experiment: e, outcome: halted}}
          - {trace_id: waiting, inferred_outcome: completed, has_sign_of_agent: true, spans: 1, facts: {experiment: e}}
          - {trace_id: elsewhere, inferred_outcome: failed, has_sign_of_agent: true, spans: 1, facts: {experiment: f}}
          - {trace_id: live, inferred_outcome: completed, has_sign_of_agent: true, spans: 1, facts: {task_id: x, score: 1}}
          - {trace_id: shadow, inferred_outcome: failed, has_sign_of_agent: true, spans: 1, facts: {task_id: x}}
          - {trace_id: unsampled, inferred_outcome: failed, has_sign_of_agent: true, spans: 1, facts: {task_id: y}}
    expect:
      format: csv
      rows: |
        trace_id,score
        scored,1
        crashed,0
        halted,0
        waiting,
        elsewhere,
        live,1
        shadow,0
        unsampled,

  - name: a_run_with_no_call_is_free_only_beside_a_priced_one
    description: Otherwise a crash would be the only priced run of a design whose model has no price.
    model: runs
    given:
      - input: ref('int_traces')
        rows:
          - {trace_id: a, has_root: true, has_sign_of_agent: true, spans: 2, facts: {workload: w, design: priced}}
          - {trace_id: b, has_root: true, has_sign_of_agent: true, spans: 1, facts: {workload: w, design: priced}}
          - {trace_id: c, has_root: true, has_sign_of_agent: true, spans: 2, facts: {workload: w, design: unpriced}}
          - {trace_id: d, has_root: true, has_sign_of_agent: true, spans: 1, facts: {workload: w, design: unpriced}}
      - input: ref('llm_calls')
        rows: [{trace_id: a, input_tokens: 10, cost_usd: 1}, {trace_id: c, input_tokens: 10}]
    expect:
      format: csv
      rows: |
        trace_id,input_tokens,cost_usd
        a,10,1
        b,0,0
        c,10,
        d,0,
