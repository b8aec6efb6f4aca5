"""OTLP protobuf messages to rows: in Arrow when they are well formed, else one span or log record at a time."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
from google.protobuf.json_format import MessageToDict, SerializeToJsonError
from google.protobuf.message import DecodeError, Message
from opentelemetry.proto.logs.v1 import logs_pb2
from opentelemetry.proto.trace.v1 import trace_pb2

from ...containers import wire
from ...errors import BadRecord
from ...rows import Rows
from ...values import Record
from . import columnar, documents, wire_arrow
from .arrow_text import Unusual

# Field numbers. Traces, logs and metrics nest alike: a request lists groups, a group lists scopes, and a scope lists
# leaves (spans, log records or metrics). A group's heading is its resource, and a scope's is its name and version.
_GROUPS, _HEADING, _MEMBERS = 1, 1, 2
_TRACE_ID, _SPAN_ID, _START_TIME, _END_TIME = 1, 2, 7, 8
_IDS = (("traceId", "trace_id", 16), ("spanId", "span_id", 8), ("parentSpanId", "parent_span_id", 8))


def read(messages: list[tuple[str, bytes]], rows: Rows) -> None:
    """Read export requests, each given with its position."""
    rows.input_bytes += sum(len(data) for _, data in messages)
    signals = [(signal(data), position, data) for position, data in messages]
    in_arrow = spans_in_arrow([data for kind, _, data in signals if kind == "traces"])
    if in_arrow:
        rows.add_span_table(in_arrow[0])
    for kind, position, data in signals:
        if kind != "metrics" and (kind != "traces" or not in_arrow):
            with rows.guard(position, data):
                _read_leaves(data, kind == "logs", position, rows)


def signal(data: bytes) -> str | None:
    """Nothing in a message names its signal, so the wire types of its first leaves decide."""
    try:
        leaves = (
            leaf
            for group in wire.submessages(data, 0, len(data), _GROUPS)
            for scoped in wire.submessages(data, *group, _MEMBERS)
            for leaf in wire.submessages(data, *scoped, _MEMBERS)
        )
        return next(filter(None, (_leaf_signal(data, *leaf) for leaf in islice(leaves, 100))), None)
    except wire.Malformed:
        return None


def _leaf_signal(data: bytes, start: int, end: int) -> str | None:
    try:
        fields = islice(wire.fields(data, start, min(end, len(data))), 12)
        sizes = {(number, wire_type): stop - begin for number, wire_type, begin, stop in fields}
    except wire.Malformed:
        return None
    id_sizes = sizes.get((_TRACE_ID, wire.DELIMITED)), sizes.get((_SPAN_ID, wire.DELIMITED))
    if (_START_TIME, wire.FIXED64) in sizes or (_END_TIME, wire.FIXED64) in sizes:
        return "traces"
    # Field 7 of a metric is its sum, which is a message.
    if id_sizes == (16, 8) and (7, wire.DELIMITED) not in sizes:
        return "traces"
    if not sizes:
        return None
    # Field 1 is a metric's name, and a log record's time.
    return "metrics" if (1, wire.DELIMITED) in sizes else "logs"


def spans_in_arrow(messages: list[bytes]) -> tuple[pa.Table, list[int]] | None:
    """The spans, and how many each message has. None if anything in them is unusual."""
    if not messages:
        return None
    sizes = np.array([len(data) for data in messages])
    ends = sizes.cumsum()
    struct = pa.struct(
        columnar.document_schema(columnar.VALUE_DEPTH, are_integers_quoted=False, are_times_quoted=False)
    )
    try:
        decoder = wire_arrow.Decoder(b"".join(messages))
        requests = decoder.messages(ends - sizes, ends, trace_pb2.TracesData.DESCRIPTOR, struct)
        groups = requests.field("resourceSpans")
        return columnar.spans_from_groups(groups.flatten()), columnar.span_counts(groups).tolist()
    except (Unusual, wire.Malformed, pa.ArrowInvalid):
        return None


def _read_leaves(data: bytes, are_logs: bool, position: str, rows: Rows) -> None:
    """Leaves are decoded one by one, since protobuf's parser refuses a whole message for one bad string."""
    number = 0
    for group in _parts(data, _GROUPS):
        resource = documents.attributes(_heading(group, trace_pb2.ResourceSpans().resource).get("attributes"))
        for scoped in _parts(group, _MEMBERS):
            scope = documents.read_scope(_heading(scoped, trace_pb2.ScopeSpans().scope))
            for leaf in _parts(scoped, _MEMBERS):
                number += 1
                with rows.guard(f"{position}, {'log record' if are_logs else 'span'} {number}", leaf):
                    if are_logs:
                        documents.read_log(_decode(leaf, logs_pb2.LogRecord()), resource, rows)
                    else:
                        rows.add_span(documents.read_span(_decode(leaf, trace_pb2.Span()), resource, scope))


def _parts(data: bytes, number: int) -> Iterator[bytes]:
    try:
        for found, wire_type, start, end in wire.fields(data, 0, len(data)):
            if end > len(data):
                raise wire.Malformed
            if (found, wire_type) == (number, wire.DELIMITED):
                yield data[start:end]
    except wire.Malformed:
        raise BadRecord("not valid protobuf") from None


def _heading(data: bytes, message: Message) -> Record:
    return _decode(next(_parts(data, _HEADING), b""), message)


def _decode(data: bytes, message: Any) -> Record:
    try:
        message.ParseFromString(data)
        record: Record = MessageToDict(message, use_integers_for_enums=True)
    except (DecodeError, SerializeToJsonError):
        raise BadRecord("not valid protobuf: damaged, nested too deeply, or with text that is not UTF-8") from None
    for key, field, size in _IDS:
        # Eight bytes are a span id, or a 64-bit trace id.
        if key in record and len(getattr(message, field)) not in (8, size):
            raise BadRecord(f"{key} is not {size} bytes long")
    return record
