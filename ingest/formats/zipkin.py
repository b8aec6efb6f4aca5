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
    """An annotation has only a text, into which OpenTelemetry packs an event's name and attributes."""
    time_ns, value = instant_ns(annotation.get("timestamp"), MICROSECOND), as_text(annotation.get("value"))
    name, attributes = _packed_by_an_sdk(value) or _packed_by_the_collector(value) or (value, {})
    return SpanEvent(time_ns, name, attributes)


def _packed_by_an_sdk(value: str) -> tuple[str, Record] | None:
    """`"name": {attributes}`, with or without outer braces."""
    packed = decoded(value if value.startswith("{") else f"{{{value}}}")
    if isinstance(packed, dict) and len(packed) == 1:
        [(name, attributes)] = packed.items()
        if isinstance(attributes, dict):
            return name, attributes
    return None


def _packed_by_the_collector(value: str) -> tuple[str, Record] | None:
    """`name|{attributes}|0`, where the number counts dropped attributes. Both name and attributes may hold a `|`."""
    name_and_attributes, _, dropped = value.rpartition("|")
    name, _, members = name_and_attributes.partition("|{")
    attributes = decoded("{" + members)
    return (name, attributes) if dropped.isdigit() and isinstance(attributes, dict) else None


FORMAT = RecordFormat(
    name="Zipkin",
    version=2,
    description="Zipkin JSON",
    telltales=("traceId",),
    matches=matches,
    read=read,
)
