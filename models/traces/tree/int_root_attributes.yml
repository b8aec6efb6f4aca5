unit_tests:
  - name: text_on_a_resource_stays_behind_too
    model: int_root_attributes
    given:
      - input: source('raw', 'spans')
        rows:
          - {trace_id: t, span_id: a, start_ns: 0, end_ns: 1, status_code: 0, attributes: {tenant: acme, input.value: Hi},
             resource: '{"tenant":"all","system_prompt":"Hi","llm.new":"Hi","gen_ai.agent.name":"desk"}'}
    expect:
      rows:
        - {attributes: {gen_ai.agent.name: desk, tenant: acme}}

  - name: the_latest_row_of_a_trace_table_lies_between_the_resource_and_the_root
    model: int_root_attributes
    given:
      - input: source('raw', 'spans')
        rows:
          - {trace_id: t, span_id: a, start_ns: 0, end_ns: 1, status_code: 0, attributes: {c: root},
             resource: '{"a":"resource","b":"resource"}'}
      - input: source('raw', 'events')
        rows:
          - {trace_id: t, name: langfuse.trace, time_ns: 1, attributes: '{"b":"older"}'}
          - {trace_id: t, name: langfuse.trace, time_ns: 2,
             attributes: '{"b":"row","c":"row","langfuse.trace.input":"Hi","langfuse.trace.metadata.tenant":"acme"}'}
    expect:
      rows:
        - {attributes: {a: resource, b: row, c: root, langfuse.trace.metadata.tenant: acme}}
