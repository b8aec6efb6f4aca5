models:
  - name: findings
    description: One row per thing that is wrong now, from every model whose name starts with finding_, most pressing first.
    guide:
      notes:
        - Read `headline` and `advice` in the order of `rank`. Findings can overlap, so do not sum `cost_usd`.
        - What was fixed, dismissed or has ended is in `past_findings`.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [id]}
    columns: &finding_columns
      - name: rank
        description: >
          From 1. Production comes first, then experiments on a design that production runs, then the others.
          Within each, the largest risk and the largest cost (in production, for each day) take turns, then come findings with neither. A kind's
          later findings in a workload follow all the first ones.
      - {name: workload, description: The job being done.}
      - {name: experiment, description: "The evaluation, or production."}
      - {name: design, description: The design that it is about. NULL if it spans designs.}
      - {name: kind, description: "The model's name after finding_, unless the model gives its own."}
      - {name: subject, description: "The stage, tool, cause, kind, class or factor that it is about, if any."}
      - {name: baseline, description: "The design or level compared with, if any."}
      - {name: headline, description: "The finding, as one sentence. Names are between backticks."}
      - {name: advice, description: What to change.}
      - {name: figure, description: "The main number, unrounded. Each kind's model says what it is."}
      - {name: ci_low, description: "The low end of the figure's 95% interval, if it has one."}
      - {name: ci_high, description: "The high end of the figure's 95% interval, if it has one."}
      - {name: uncertainty, description: "How sure it is, and from how much, in words."}
      - {name: ranked_by, description: "risk if it has risk_runs, else money if it has cost_usd, else NULL."}
      - {name: cost_usd, description: "The money at stake over the runs counted: see `stake_is`. Findings can overlap, so do not sum it."}
      - {name: risk_runs, description: "The runs harmed or, for a score, the loss summed over the paired tasks."}
      - {name: chart, description: The panel of the report that shows it.}
      - {name: query, description: SQL that returns its figure and its stake.}
      - {name: example_trace_ids, description: "Up to five runs that show it, worst first."}
      - {name: spend_share, description: "cost_usd as a share of the spend of `paid_by`, or else of the design, or else of the experiment."}
      - {name: cost_per_thousand_runs_usd, description: "cost_usd for 1,000 of the same runs."}
      - name: stake_is
        description: >
          `saving` if cost_usd is what the advice would have saved. `cost` if it is what the thing cost, of which the advice
          saves only a part. NULL with no cost_usd.
      - {name: id, description: "Names the finding, and is the same every night."}
      - {name: status, description: "`new`, `worse` or `ongoing`. In `past_findings`: `fixed`, `dismissed` or `ended`."}
      - {name: first_seen, description: "The UTC day on which it began, or last came back. With no daily counts, its design's first day."}
      - {name: last_seen, description: The last day on which it was seen.}
      - {name: changed_on, description: "The day on which it began, last rose by half or was fixed. NULL if it has no dates of its own."}
      - {name: counted_since, description: "The first day that its figure, stake and examples are from."}
      - {name: rate, description: "Its rate in `daily_counts` since then. NULL if it has no daily counts."}
      - {name: earlier_rate, description: "Its rate before `changed_on`, if there were earlier days."}
      - {name: history, description: "What has become of it, and what else changed with it, in words."}
      - {name: folded_ids, description: The ids of the symptoms that are told as part of it.}
      - {name: paid_by, description: "The design that pays cost_usd, if that is not `design`: the one that the advice would replace."}

  - name: past_findings
    description: One row per finding that was fixed, is dismissed or has ended, latest first. Its figures are of its last period.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [id]}
    columns: *finding_columns

  - name: past_findings
    columns:
      - {name: rank, description: "From 1, with the one that was last seen first."}
      - {name: saved_usd, description: "For a fixed finding, its old cost for each run less the new, over the runs since. If its stake is a cost, this is no more than its design's spend fell."}

  - name: int_findings
    description: One row per finding, present or past, with up to a hundred of its runs.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [id]}

unit_tests:
  - name: risk_and_money_take_turns_and_repeats_wait
    description: The second silent failure is larger than the missed commitment, but is of a kind already told.
    model: findings
    given:
      - input: ref('finding_silent_failures')
        rows:
          - {workload: w, design: a, headline: silent in a, risk_runs: 50}
          - {workload: w, design: b, headline: silent in b, risk_runs: 90}
      - input: ref('finding_missed_commitment')
        rows: [{workload: w, headline: late, risk_runs: 10}]
      - input: ref('finding_resent_input')
        rows: [{workload: w, headline: re-sent, cost_usd: 3}]
      - input: ref('finding_one_step_plans')
        rows: [{workload: w, headline: unpriced plans}]
    expect:
      rows:
        - {rank: 1, headline: silent in b, kind: silent_failures, ranked_by: risk}
        - {rank: 2, headline: re-sent, kind: resent_input, ranked_by: money}
        - {rank: 3, headline: late, kind: missed_commitment, ranked_by: risk}
        - {rank: 4, headline: unpriced plans, kind: one_step_plans}
        - {rank: 5, headline: silent in a, kind: silent_failures, ranked_by: risk}

  - name: names_are_quoted_in_a_findings_query
    description: A quote is doubled. A name that looks like a placeholder is spelt in hex, so it is not filled in.
    model: findings
    given:
      - input: ref('finding_resent_input')
        rows: [{workload: $design, design: it's, headline: h, query: "select $workload, $design, $subject"}]
    expect:
      rows: [{query: "select decode(from_hex('2464657369676E')), 'it''s', null"}]

  - name: production_comes_first_and_money_is_a_share_of_spend
    description: >
      The arm that production does not run has the most at stake, and comes last. $2 is a quarter of production's $8,
      and $5 for 1,000 of its 400 runs.
    model: findings
    given:
      - input: ref('finding_resent_input')
        rows:
          - {workload: w, experiment: trial, design: other, headline: other arm, cost_usd: 90}
          - {workload: w, experiment: trial, design: live, headline: live arm, cost_usd: 5}
          - {workload: w, experiment: production, design: live, headline: live, cost_usd: 2}
      - input: ref('finding_cache_misses')
        rows: []
      - input: ref('finding_spend_change')
        rows: []
      - input: ref('int_design_spend')
        rows: [{workload: w, experiment: production, design: live, runs: 400, spend_usd: 8}]
    expect:
      rows:
        - {rank: 1, headline: live, spend_share: 0.25, cost_per_thousand_runs_usd: 5}
        - {rank: 2, headline: live arm}
        - {rank: 3, headline: other arm}

  - name: small_stakes_that_harm_no_run_are_dropped
    description: The design spent $100. A stake that is not known is not small, and a stake is a cost unless it says otherwise.
    model: findings
    given:
      - input: ref('finding_repeated_requests')
        rows:
          - {workload: w, experiment: e, design: d, headline: enough, cost_usd: 1, stake_is: saving}
          - {workload: w, experiment: e, design: d, headline: small, cost_usd: 0.99, stake_is: saving}
          - {workload: w, experiment: e, design: d, headline: unpriced, stake_is: saving}
          - {workload: other, headline: saves nothing, cost_usd: 0, stake_is: saving}
      - input: ref('finding_failing_tool')
        rows: [{workload: w, experiment: e, design: d, headline: harms, cost_usd: 0.1, risk_runs: 3}]
      - input: ref('finding_spend_change')
        rows: [{workload: w, experiment: e, design: d, headline: one day, cost_usd: 0.5, is_recent_change: true}]
      - input: ref('finding_cache_misses')
        rows: []
      - input: ref('int_design_spend')
        rows: [{workload: w, experiment: e, design: d, runs: 400, spend_usd: 100}]
    expect:
      rows:
        - {headline: harms, stake_is: cost}
        - {headline: enough, stake_is: saving}
        - {headline: one day, stake_is: cost}
        - {headline: unpriced, stake_is: null}

  - name: an_event_is_new_for_a_week_and_stays_for_two
    description: The present is 20 March. A finding with no dates of its own is as old as its design, and ends with it.
    model: int_findings
    given:
      - input: ref('finding_spend_change')
        format: csv
        rows: |
          workload, experiment, headline, id_key, first_seen, last_seen
          w, production, six days old, a, 2026-03-14, 2026-03-14
          w, production, a week old, b, 2026-03-13, 2026-03-13
          w, production, two weeks old, c, 2026-03-06, 2026-03-06
      - input: ref('finding_resent_input')
        format: csv
        rows: |
          workload, experiment, design, headline
          w, production, live, in a live design
          w, production, old, in an old design
          w, trial, old, in an old experiment
      - input: ref('int_presents')
        rows: [{workload: w, first_day: 2026-03-01, present_day: 2026-03-20}]
      - input: ref('int_design_spend')
        format: csv
        rows: |
          workload, experiment, design, first_day, last_day
          w, production, live, 2026-03-18, 2026-03-20
          w, production, old, 2026-03-01, 2026-03-06
          w, trial, old, 2026-01-01, 2026-01-01
      - {input: ref('int_periods'), rows: []}
    expect:
      format: csv
      rows: |
        headline, status
        six days old, new
        a week old, ongoing
        two weeks old, ended
        in a live design, ongoing
        in an old design, ended
        in an old experiment, ongoing

  - name: one_incident_is_one_finding
    description: >
      A tool slowed on the 18th, and latency rose a day later. Cost had risen three days before.
    model: findings
    given:
      - input: ref('finding_regression')
        format: csv
        rows: |
          workload, experiment, id_key, headline, symptom_level
          w, production, tool, The tool is slow, 5
          w, production, latency, Runs are slow, 7
          w, production, cost, Runs are dear, 6
          v, production, latency, Other runs are slow, 7
      - input: ref('int_periods')
        format: sql
        rows: |
          select 'f' || left(md5(to_json(['regression', workload, 'production', null, key])), 13) as id, true as began_with_step,
            measure, day::date as first_seen, day::date as changed_on
          from (values
            ('w', 'tool', 'tool_time', '2026-03-18'), ('w', 'latency', 'latency', '2026-03-19'),
            ('w', 'cost', 'cost_per_run', '2026-03-15'), ('v', 'latency', 'latency', '2026-03-18')
          ) as steps (workload, key, measure, day)
    expect:
      rows:
        - {headline: The tool is slow, history: "At the same time: Runs are slow."}
        - {headline: Runs are dear}
        - {headline: Other runs are slow}

  - name: a_fixed_finding_says_what_it_saved
    model: past_findings
    given:
      - input: ref('finding_resent_input')
        rows: [{workload: w, experiment: production, design: d, id_key: '', headline: diluted, rate_of: of input is re-sent}]
      - input: ref('int_periods')
        format: sql
        rows: |
          select 'f' || left(md5(to_json(['resent_input', 'w', 'production', 'd', ''])), 13) as id, true as has_changed, 0.4 as rate,
            date '2026-12-05' as fixed_on, 412.4 as saved_usd
    expect:
      rows: [{status: fixed, headline: 40% of input is re-sent, history: Gone since 2026-12-05; $412 saved so far.}]
