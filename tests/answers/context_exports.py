"""One model call in each format, whose conversation is `FORMAT-chat`, with a user, a release and an environment."""

import json

from kit import START, trace_id

CALL = {"gen_ai.operation.name": "chat", "gen_ai.request.model": "test-model"}
RESOURCE = {"service.version": "3.1", "deployment.environment.name": "staging"}
SPAN, TIME = "00000000000000aa", "2026-05-28T00:00:00Z"


def _attributes(name):
    return CALL | {"session.id": f"{name}-chat", "user.id": "cy"}


def _tags(attributes):
    return [{"key": key, "type": "string", "value": value} for key, value in attributes.items()]


def _flat(name, **fields):
    context = {"trace_id": trace_id(name), "span_id": SPAN}
    return {"name": "chat", "context": context, "start_time": TIME, "end_time": TIME} | fields


def _observation(name):
    return {
        "id": SPAN,
        "trace_id": trace_id(name),
        "parent_observation_id": None,
        "type": "GENERATION",
        "start_time": TIME,
    }


def _langfuse_context(name):
    return {"session_id": f"{name}-chat", "user_id": "cy", "release": "3.1", "environment": "staging"}


RECORDS = {
    "jaeger": {
        "traceID": trace_id("jaeger"),
        "spanID": SPAN,
        "operationName": "chat",
        "startTime": START * 10**6,
        "tags": _tags(_attributes("jaeger")),
        "process": {"tags": _tags(RESOURCE)},
    },
    "zipkin": {
        "traceId": trace_id("zipkin"),
        "id": SPAN,
        "timestamp": START * 10**6,
        "duration": 1,
        "tags": _attributes("zipkin") | RESOURCE,
    },
    "clickhouse": {
        "TraceId": trace_id("clickhouse"),
        "SpanId": SPAN,
        "SpanName": "chat",
        "Timestamp": TIME,
        "SpanAttributes": _attributes("clickhouse"),
        "ResourceAttributes": RESOURCE,
    },
    "console": _flat(
        "console", kind="SpanKind.CLIENT", attributes=_attributes("console"), resource={"attributes": RESOURCE}
    ),
    "table": _flat("table", attributes=_attributes("table"), resource=RESOURCE),
    "phoenix": _flat("phoenix", span_kind="LLM")
    | {"attributes.session.id": "phoenix-chat", "attributes.user.id": "cy"}
    | {"attributes.metadata": {"release": "3.1", "environment": "staging"}},
    "mlflow": {
        "info": {
            "trace_metadata": {"mlflow.trace.session": "mlflow-chat", "mlflow.trace.user": "cy"},
            "tags": {"mlflow.source.git.commit": "3.1", "environment": "staging"},
        },
        "data": {"spans": [_flat("mlflow", attributes={"mlflow.spanType": '"LLM"'})]},
    },
    "langsmith": {
        "id": trace_id("langsmith"),
        "trace_id": trace_id("langsmith"),
        "name": "chat",
        "run_type": "llm",
        "end_time": TIME,
        "start_time": TIME,
        "extra": {
            "metadata": {"thread_id": "langsmith-chat", "user_id": "cy", "revision_id": "3.1", "environment": "staging"}
        },
    },
    "observations": _observation("observations") | _langfuse_context("observations"),
    # The top observation's parent was never sent to Langfuse.
    "download": {
        "trace": {"id": trace_id("download")} | _langfuse_context("download"),
        "observations": [_observation("download") | {"parent_observation_id": "absent"}],
    },
    "blobs": _observation("blobs"),
}
TRACE_TABLE = {"id": trace_id("blobs"), "timestamp": TIME, "tags": []} | _langfuse_context("blobs")
FILES = {f"{name}.json": json.dumps([record]) for name, record in (RECORDS | {"traces": TRACE_TABLE}).items()}
