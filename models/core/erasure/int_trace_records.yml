models:
  - name: int_response_traces
    description: One row per id of a provider's response, with the trace that counts the call.
  - name: int_trace_records
    description: One row per log record of no trace that `forget` erases with the traces whose call or conversation it names.
