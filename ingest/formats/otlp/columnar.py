"""The fast path: well-formed OTLP traces to rows in Arrow kernels, with no Python object per span.

It rejects nothing. Anything unusual is left to `documents`, which defines the rows that both must give.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from ... import ids, limits, values
from ...errors import BadRecord
from ...schema import SPAN_EVENT, SPANS
from . import arrow_text, long_requests
from .arrow_text import Unusual, flatten, relist

# Structured messages need five levels: messages, message, parts, part, arguments.
VALUE_DEPTH = 5
_EMPTY_REQUEST = b'\n{"resourceSpans":[]}\n'
_ENUM = re.compile(rb'"(?:kind|code)"\s*:\s*(.)')


def spans_from_json(piece: bytes) -> pa.Table | None:
    """The spans of one or more whole documents, or None if anything in them is unusual."""
    parsed = _parse(piece)
    return parsed[0] if parsed else None


def spans_from_json_files(contents: list[bytes]) -> tuple[pa.Table, list[int]] | None:
    """The spans of several files, and how many each has. An empty request marks the end of each."""
    if not (parsed := _parse(_EMPTY_REQUEST.join([*contents, b""]))):
        return None
    spans, requests = parsed
    ends = np.flatnonzero(requests.value_lengths().to_numpy() == 0)
    if len(ends) != len(contents):
        return None
    return spans, np.diff(span_counts(requests).cumsum()[ends], prepend=0).tolist()


def span_counts(requests: pa.Array) -> np.ndarray:
    """For each list of ResourceSpans."""
    groups, request_of_group = flatten(requests)
    scoped, group_of_scope = flatten(groups.field("scopeSpans"))
    _, scope_of_span = flatten(scoped.field("spans"))
    return np.bincount(request_of_group[group_of_scope[scope_of_span]], minlength=len(requests))


def _parse(piece: bytes) -> tuple[pa.Table, pa.Array] | None:
    """The spans, and the list of ResourceSpans of each document."""
    quoting = _is_quoted(piece, b'"intValue"'), _is_quoted(piece, b'"startTimeUnixNano"'), _names_enums(piece)
    # The parser's set-up doubles with each level, and most exports need only one.
    for depth in (1, VALUE_DEPTH):
        try:
            requests = _parse_groups(piece, document_schema(depth, *quoting))
            return spans_from_groups(requests.flatten()), requests
        except pa.ArrowInvalid:
            continue
        except Unusual:
            break
    return None


def _parse_groups(piece: bytes, schema: pa.Schema) -> pa.Array:
    piece, cuts = long_requests.cut(piece)
    if cuts:
        schema = schema.append(long_requests.CONTINUES)
    documents = pyarrow.json.read_json(
        pa.BufferReader(piece),
        pyarrow.json.ReadOptions(use_threads=False, block_size=len(piece) + 1),
        pyarrow.json.ParseOptions(schema, newlines_in_values=True, unexpected_field_behavior="error"),
    )
    groups = documents["resourceSpans"]
    if groups.null_count or groups.num_chunks != 1:
        raise Unusual
    if not cuts:
        return groups.chunk(0)
    return long_requests.with_headings(groups.chunk(0), documents[long_requests.CONTINUES.name].chunk(0), cuts)


def _is_quoted(piece: bytes, key: bytes) -> bool:
    """64-bit integers may be text or numbers, and Arrow must be told which. A writer keeps to one."""
    start = piece.find(key)
    return start < 0 or piece[start + len(key) : start + 40].lstrip(b": ").startswith(b'"')


def _names_enums(piece: bytes) -> bool:
    """Protobuf's own JSON writes `"SPAN_KIND_CLIENT"` where OTLP's has 3, and a status code likewise."""
    first = _ENUM.search(piece)
    return first is not None and first[1] == b'"'


@cache
def document_schema(
    depth: int, are_integers_quoted: bool, are_times_quoted: bool, names_enums: bool = False
) -> pa.Schema:
    text, count = pa.string(), pa.int64()
    time = text if are_times_quoted else count
    enum = text if names_enums else pa.int8()
    scalars = {
        "stringValue": text,
        "intValue": text if are_integers_quoted else count,
        "doubleValue": pa.float64(),
        "boolValue": pa.bool_(),
    }

    def list_of(**fields: pa.DataType) -> pa.DataType:
        return pa.list_(pa.struct(fields))

    value = pa.struct(scalars)
    for _ in range(depth):
        array, pairs = pa.struct({"values": pa.list_(value)}), pa.struct({"values": list_of(key=text, value=value)})
        value = pa.struct(scalars | {"arrayValue": array, "kvlistValue": pairs})
    attributed = {"attributes": list_of(key=text, value=value), "droppedAttributesCount": count}
    identified = {"traceId": text, "spanId": text, "traceState": text, "flags": count} | attributed
    spans = list_of(
        **identified,
        parentSpanId=text,
        name=text,
        kind=enum,
        startTimeUnixNano=time,
        endTimeUnixNano=time,
        status=pa.struct({"code": enum, "message": text}),
        events=list_of(timeUnixNano=time, name=text, **attributed),
        links=list_of(**identified),
        droppedEventsCount=count,
        droppedLinksCount=count,
    )
    scopes = list_of(scope=pa.struct({"name": text, "version": text} | attributed), spans=spans, schemaUrl=text)
    return pa.schema({"resourceSpans": list_of(resource=pa.struct(attributed), scopeSpans=scopes, schemaUrl=text)})


def spans_from_groups(groups: pa.Array) -> pa.Table:
    """From an array of ResourceSpans, nested and named as in OTLP/JSON. Raises Unusual or ArrowInvalid."""
    scoped, group_of_scope = flatten(groups.field("scopeSpans"))
    spans, scope_of_span = flatten(scoped.field("spans"))
    if groups.null_count:
        raise Unusual
    scope, status = scoped.field("scope"), spans.field("status")
    resources = arrow_text.json_objects(groups.field("resource").field("attributes"))
    start = arrow_text.integers(spans.field("startTimeUnixNano"))
    end = arrow_text.integers(spans.field("endTimeUnixNano")).fill_null(0)
    trace_ids, span_ids = _ids(spans.field("traceId"), 32), _ids(spans.field("spanId"), 16)
    if start.null_count or trace_ids.null_count or span_ids.null_count:
        raise Unusual
    attributes, attribute_types = arrow_text.attribute_maps(spans.field("attributes"))
    columns = {
        "trace_id": trace_ids,
        "span_id": span_ids,
        "parent_span_id": _ids(spans.field("parentSpanId"), 16),
        "name": spans.field("name").fill_null(""),
        "kind": _enum(spans.field("kind"), values.span_kind),
        "start_ns": start,
        "end_ns": pc.if_else(pc.equal(end, 0), start, end),
        "status_code": _enum(status.field("code"), values.status_code),
        "status_message": _null_if_empty(status.field("message")),
        "attributes": attributes,
        "attribute_types": attribute_types,
        "resource": _repeated(resources, group_of_scope[scope_of_span]),
        "scope_name": _repeated(_null_if_empty(scope.field("name")), scope_of_span),
        "scope_version": _repeated(_null_if_empty(scope.field("version")), scope_of_span),
        "scope_attributes": _repeated(arrow_text.json_objects(scope.field("attributes")), scope_of_span),
        "events": _events(spans.field("events")),
        "links": _links(spans.field("links")),
        "trace_state": _null_if_empty(spans.field("traceState")),
        "flags": spans.field("flags").fill_null(0),
        "dropped_attributes": spans.field("droppedAttributesCount").fill_null(0),
        "dropped_events": spans.field("droppedEventsCount").fill_null(0),
        "dropped_links": spans.field("droppedLinksCount").fill_null(0),
    }
    table = pa.table(columns, schema=SPANS)
    # The parsers copy bytes without checking that they are UTF-8.
    table.validate(full=True)
    return table


def _repeated(texts: pa.Array, owners: np.ndarray) -> pa.Array:
    if (pc.sum(pc.binary_length(texts).take(owners)).as_py() or 0) > limits.MAX_RECORD_BYTES:
        raise Unusual
    return texts.take(owners)


def _ids(spelled: pa.Array, digits: int) -> pa.Array:
    spelled = _null_if_empty(spelled)
    if _all_match(spelled, f"^[0-9a-f]{{{digits}}}$"):
        return pc.if_else(pc.equal(spelled, "0" * digits), None, spelled)
    # Protobuf's own JSON writes them in base64, which at these lengths is always padded.
    if _all_match(spelled, "=$"):
        return _read_each_distinct(spelled, ids.trace_id if digits == 32 else ids.span_id, pa.string())
    raise Unusual


def _all_match(texts: pa.Array, pattern: str) -> bool:
    return bool(pc.all(pc.match_substring_regex(texts, pattern), min_count=0).as_py())


def _enum(spelled: pa.Array, read: Callable[[Any], int]) -> pa.Array:
    return _read_each_distinct(spelled, read, pa.int8()).fill_null(0)


def _read_each_distinct(spelled: pa.Array, read: Callable[[Any], Any], kind: pa.DataType) -> pa.Array:
    """By the function that reads one record's value, so that both paths have one rule."""
    encoded = spelled.dictionary_encode()
    try:
        return pa.array([read(value) for value in encoded.dictionary.to_pylist()], kind).take(encoded.indices)
    except (BadRecord, UnicodeDecodeError):
        raise Unusual from None


def _null_if_empty(texts: pa.Array) -> pa.Array:
    return pc.if_else(pc.equal(texts, ""), None, texts)


def _events(lists: pa.Array) -> pa.Array:
    events, _ = flatten(lists)
    fields = [
        arrow_text.integers(events.field("timeUnixNano")).fill_null(0),
        events.field("name").fill_null(""),
        arrow_text.json_objects(events.field("attributes")),
    ]
    return relist(lists, pa.StructArray.from_arrays(fields, fields=list(SPAN_EVENT)))


def _links(lists: pa.Array) -> pa.Array:
    links, _ = flatten(lists)
    if not len(links):
        return pa.nulls(len(lists), pa.string())
    objects = arrow_text.concatenate(
        '{"trace_id":',
        arrow_text.json_strings(_ids(links.field("traceId"), 32)).fill_null("null"),
        ',"span_id":',
        arrow_text.json_strings(_ids(links.field("spanId"), 16)).fill_null("null"),
        ',"trace_state":',
        arrow_text.json_strings(_null_if_empty(links.field("traceState"))).fill_null("null"),
        ',"attributes":',
        arrow_text.json_objects(links.field("attributes")).fill_null("null"),
        "}",
    )
    return arrow_text.concatenate("[", _null_if_empty(pc.binary_join(relist(lists, objects), ",")), "]")
