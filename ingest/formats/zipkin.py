"""Spans in Zipkin's v2 JSON."""

from .. import ids, values
from ..cells import decoded, nested_object, nested_objects
from ..containers.declarations import RecordFormat
from ..rows import Rows, Span, SpanEvent
from ..shapes import as_text
from ..times import MICROSECOND, duration_ns, instant_ns
from ..values import Record
from . import tags


def matches(record: Record) -> bool:
    keys = record.keys()
    return keys >= {"traceId", "id"} and ("localEndpoint" in keys or keys >= {"timestamp", "duration"})


def read(record: Record, position: str, rows: Rows) -> None:
    span_id, parent_id = record["id"], record.get("parentId")
    if record.get("shared") is True:
        # The server's half of a call reuses the client's id, and would replace it as a duplicate.
        span_id, parent_id = f"{ids.span_id(span_id)}-shared", span_id
    service = nested_object(record.get("localEndpoint")).get("serviceName")
    start_ns = instant_ns(record.get("timestamp"), MICROSECOND)
    span = Span(
        trace_id=record["traceId"],
        span_id=span_id,
        parent_span_id=parent_id,
        name=record.get("name"),
        kind=record.get("kind") or "internal",
        start_ns=start_ns,
        end_ns=(start_ns or 0) + duration_ns(record.get("duration"), MICROSECOND),
        attributes=dict(nested_object(values.first(record, "tags", "attributes"))),
        resource={"service.name": service} if service else {},
        events=[_event(annotation) for annotation in nested_objects(record.get("annotations"))],
    )
    tags.restore_fields(span)
    # In Zipkin the tag's presence marks the failure, and its value is the message.
    if span.attributes.get("error", "false") != "false":
        span.status_code, span.status_message = values.STATUS_ERROR, span.attributes.pop("error")
    rows.add_span(span)


def _event(annotation: Record) -> SpanEvent:
    """OpenTelemetry's exporters pack an event into `"name": {attributes}`, with or without outer braces."""
    time_ns, value = instant_ns(annotation.get("timestamp"), MICROSECOND), as_text(annotation.get("value"))
    packed = decoded(value if value.startswith("{") else f"{{{value}}}")
    if isinstance(packed, dict) and len(packed) == 1:
        [(name, attributes)] = packed.items()
        if isinstance(attributes, dict):
            return SpanEvent(time_ns, name, attributes)
    return SpanEvent(time_ns, value, {})


FORMAT = RecordFormat(
    name="Zipkin",
    version=1,
    description="Zipkin JSON",
    telltales=("traceId",),
    matches=matches,
    read=read,
)
