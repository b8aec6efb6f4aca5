vars:
  - name: finding_truncated_share
    type: number
    default: 0.05
    max: 1
    description: The share of a stage's replies that must be cut off to make a finding.
  - name: finding_label_tokens
    type: integer
    default: 10
    description: Replies that are cut off at no more tokens than this are taken to be short on purpose.

models:
  - name: finding_truncated_replies
    description: One row per design and stage whose replies often end at the limit on their length.
    meta:
      looks_for:
        topic: truncated replies
        needs: "{{ var('finding_min_count') }}"
        what: replies that say how they ended
        has: select max(replies) from {{ ref('call_health') }}
      watch:
        threshold: "{{ var('finding_truncated_share') }}"
        counts: |
          {% set joins %}
              inner join (
                  select trace_id, stage, count(*) filter (finish_reason = 'length') as cut, count(*) as replies
                  from {{ ref('int_distinct_calls') }}
                  where finish_reason is not null and not is_judge
                  group by all
              ) using (trace_id)
          {% endset %}
          {{ counts_by_run('cut', 'replies', 'stage', risk_runs='cut > 0', joins=joins) }}
      shown_by:
        look_at: The marked replies stopped at the limit on output tokens.
        spans: |
          select example, span_id, 'cut off' as note
          from examples
          inner join llm_calls using (trace_id)
          where finish_reason = 'length' and stage is not distinct from subject
    columns:
      - name: subject
        description: The stage.
      - name: figure
        description: The share of its replies that are cut off.
      - name: risk_runs
        description: The runs with such a reply.

unit_tests:
  - name: a_limit_of_one_token_is_meant
    description: The stage `draft` has two models, and 10 of its 200 replies are cut off. In `review` that is 4%.
    model: finding_truncated_replies
    given:
      - input: ref('call_health')
        format: csv
        rows: |
          workload,experiment,design,stage,replies,estimated_replies,truncated_replies,length_rate,truncated_tokens_max
          w,e,d,draft,100,100,10,0.1,512
          w,e,d,draft,100,100,0,0,
          w,e,d,review,200,200,8,0.04,512
          w,e,d,label,100,100,100,1,1
      - input: ref('windowed_runs')
        rows: [{workload: w, experiment: e, design: d, trace_id: t}]
      - input: ref('int_distinct_calls')
        format: sql
        rows: select 't' as trace_id, unnest(['draft', 'review', 'label']) as stage, 'length' as finish_reason, false as is_judge
    expect:
      rows:
        - {headline: 10 of 200 replies of `draft` are cut off at the length limit, risk_runs: 1}
