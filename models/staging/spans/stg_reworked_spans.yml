models:
  - name: stg_reworked_spans
    description: >
      One row per span that cannot be read as it lies: it came twice, or keeps attributes in JSON, events or log
      records.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [trace_id, span_id]}

unit_tests:
  - name: the_later_ending_copy_wins_and_json_is_unpacked
    description: >
      The stub ends at 1 and the whole span at 5. A span that came once, with nothing packed, needs no work.
    model: stg_reworked_spans
    given:
      - input: source('raw', 'spans')
        rows:
          - {trace_id: t, span_id: a, end_ns: 5, attributes: {metadata: '{"tier": "gold"}'}}
          - {trace_id: t, span_id: a, end_ns: 1, attributes: {stub: "yes"}}
          - {trace_id: t, span_id: b, end_ns: 1, attributes: {plain: "yes"}}
    expect:
      rows:
        - {span_id: a, end_ns: 5, keys: [metadata.tier, metadata], texts: [gold, '{"tier": "gold"}']}

  - name: a_spans_own_attribute_beats_an_events_and_a_later_event_an_earlier
    model: stg_reworked_spans
    given:
      - input: source('raw', 'spans')
        rows:
          - trace_id: t
            span_id: a
            attributes: {owner: span}
            events:
              - {name: exception, attributes: '{"owner": "event", "try": "first"}'}
              - {name: exception, attributes: '{"try": "second"}'}
          - {trace_id: t, span_id: b, attributes: {}, events: [{name: gen_ai.user.message, attributes: '{"content": "Hi"}'}]}
    expect:
      rows:
        - {span_id: a, keys: [owner, try], texts: [span, second]}
