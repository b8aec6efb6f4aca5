models:
  - name: stg_replies
    description: One row per span whose reply was captured, with its parts as one text.
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [span_key]}

unit_tests:
  - name: a_reply_leaves_out_reasoning
    description: Input and reasoning are not what the call gave.
    model: stg_replies
    given:
      - input: ref('stg_spans')
        rows:
          - trace_id: t
            span_key: 1
            role: llm
            input_messages: [{role: user, content: Question}]
            output_messages: [{parts: [{type: reasoning, content: Hmm}, {type: text, content: Answer}]}]
    expect:
      rows:
        - {span_key: 1, reply: Answer}
