"""OTLP's export requests and replies. A request in either encoding becomes one OTLP/JSON document."""

import base64
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from google.protobuf.json_format import MessageToDict, SerializeToJsonError
from google.protobuf.message import DecodeError, Message
from google.rpc.status_pb2 import Status
from opentelemetry.proto.logs.v1.logs_pb2 import LogsData
from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

PROTOBUF, JSON = "application/x-protobuf", "application/json"

Document = dict[str, Any]


class BadRequest(Exception):
    """The body is not an export request. The message never quotes it."""


@dataclass(frozen=True)
class Signal:
    noun: str
    message: type[Message]
    # A request lists groups, a group lists scopes, and a scope lists records.
    groups: str
    scopes: str
    records: str


TRACES = Signal("span", TracesData, "resourceSpans", "scopeSpans", "spans")
LOGS = Signal("log record", LogsData, "resourceLogs", "scopeLogs", "logRecords")


def decode(body: bytes, content_type: str, signal: Signal) -> Document:
    try:
        document = json.loads(body) if content_type == JSON else _from_protobuf(body, signal)
    except (DecodeError, SerializeToJsonError, ValueError, RecursionError):
        raise BadRequest(f"the body is not valid {content_type}") from None
    if not isinstance(document, dict) or (document and signal.groups not in document):
        raise BadRequest(f"the body is not an object with {signal.groups}")
    return {signal.groups: _members(document, signal.groups)}


def _from_protobuf(body: bytes, signal: Signal) -> Document:
    document: Document = MessageToDict(signal.message.FromString(body), use_integers_for_enums=True)
    # OTLP/JSON departs from protobuf's own mapping in writing ids as hex.
    for record in records(document, signal):
        for holder in (record, *record.get("links", ())):
            for key in holder.keys() & {"traceId", "spanId", "parentSpanId"}:
                holder[key] = base64.b64decode(holder[key]).hex()
    return document


def records(document: Document, signal: Signal) -> Iterator[Document]:
    for group in _members(document, signal.groups):
        for scope in _members(group, signal.scopes):
            yield from _members(scope, signal.records)


def set_on_resources(document: Document, signal: Signal, attributes: Mapping[str, str]) -> None:
    added = [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()]
    for group in _members(document, signal.groups):
        resource = group.get("resource") or {}
        if not isinstance(resource, dict):
            raise BadRequest("a resource is not an object")
        kept = [pair for pair in _members(resource, "attributes") if str(pair.get("key")) not in attributes]
        group["resource"] = resource | {"attributes": kept + added}


def _members(holder: Document, key: str) -> list[Document]:
    members = holder.get(key) or []
    if not isinstance(members, list) or not all(isinstance(member, dict) for member in members):
        raise BadRequest(f"{key} is not a list of objects")
    return members


def success(content_type: str) -> bytes:
    """An export response with nothing set."""
    return b"{}" if content_type == JSON else b""


def failure(content_type: str, reason: str) -> bytes:
    if content_type == JSON:
        return json.dumps({"message": reason}).encode()
    encoded: bytes = Status(message=reason).SerializeToString()
    return encoded
