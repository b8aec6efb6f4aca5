{#- Whether a key lies under a convention's prefix, and is not one of those known to hold no prompt, reply or document.
    Conventions gain keys faster than we learn them. Give it a `metadata_key`, since a caller's metadata is their own. -#}
{% macro may_hold_text(key) -%}
    {#- Where the first word is one that teams use too, such as `document`, only the convention's own keys are here. #}
    {%- set prefixes = '
        gen_ai. llm. ai. input. output. tool. tool_call. embedding. retrieval. reranker. message_content. mcp.
        annotation. annotations. evaluation. evaluations. trace.annotations. trace.evaluations.
        session.annotations. session.evaluations.
        traceloop. ioa_observe. langfuse. langsmith. mlflow. litellm. logfire. pydantic_ai. crewai. smolagents.
        gcp.vertex.agent. db.query.result db.search.result db.query.embeddings
        message.content message.function_call_arguments message.tool_calls. prompt.text completion.text
        document.content document.metadata audio.transcript audio.url image.url video.url
    '.split() %}
    {%- set plain_keys = [
        '.*[._](id|version|mime_type|model_name|system_fingerprint|service_tier|reasoning_effort|finish_reasons?|stop_reason)',
        '.*\\.(annotation|evaluation)\\.(name|label|annotator_kind|identifier)',
        '.*\\.(span\\.kind|workflow\\.name|trace\\.name|trace\\.tags|span\\.tags|level)',
        '(gen_ai|llm|ai)\\.usage\\..*',
        'gen_ai\\.(evaluation\\.(name|score\\.label)|(output|token)\\.type|task\\.(name|kind|status))',
        'gen_ai\\.(request\\.encoding_formats|openai\\.api_type|event\\.(start|end)_time|framework|action\\.(name|kind))',
        'ai\\.(response\\.(finishReason|timestamp)|prompt\\.(toolChoice|format)|settings\\.(output|mode)|schema\\.name)',
        'ai\\.request\\.headers\\.user-agent',
        'tool_call\\.function\\.name',
        'mcp\\.(server|tool)\\.name',
        '(traceloop|ioa_observe)\\.(entity\\.(name|path)|prompt\\.(key|version_name|version_hash))',
        'langfuse\\.(observation\\.)?prompt\\.name',
        'mlflow\\.(source\\..*|message\\.format|traceName|traceRequestId|user|chat\\.tokenUsage.*|trace\\.(cost|sourceScorer))',
        'logfire\\.(span_type|tags)'
    ] %}
    (
        regexp_matches({{ key }}, '^({{ prefixes | join('|') | replace('.', '\\.') }})')
        and not regexp_full_match({{ key }}, '{{ plain_keys | join('|') }}')
    )
{%- endmacro %}
