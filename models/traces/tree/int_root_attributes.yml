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
