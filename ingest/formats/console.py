"""What the Python SDK's console exporters print: spans, and log records among them."""

from .. import ids, values
from ..cells import nested_object
from ..containers.declarations import RecordFormat
from ..rows import Rows
from ..times import instant_ns
from ..values import Record
from . import span_table
from .otlp.documents import with_resource


def matches(record: Record) -> bool:
    kind = record.get("kind")
    return _is_log(record) or (isinstance(kind, str) and kind.startswith("SpanKind.") and "context" in record)


def read(record: Record, position: str, rows: Rows) -> None:
    rows.recognise_program_output(FORMAT.name)
    if not _is_log(record):
        rows.add_span(span_table.span(record))
        return
    attributes = nested_object(record.get("attributes"))
    name = record.get("event_name") or attributes.get("event.name")
    if name or ids.trace_id(record["trace_id"]):
        time_ns = instant_ns(values.first(record, "timestamp", "observed_timestamp"))
        attributes = with_resource(attributes, span_table.resource(record))
        rows.add_event(record["trace_id"], record.get("span_id"), time_ns, name, attributes, record["body"])


def _is_log(record: Record) -> bool:
    return record.keys() >= {"body", "severity_number", "trace_id"}


FORMAT = RecordFormat(
    name="console output",
    version=2,
    description="Python SDK console output",
    telltales=("trace_id",),
    matches=matches,
    read=read,
)
