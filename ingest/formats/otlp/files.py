"""Knows OTLP by its bytes. Protobuf's library and Arrow are imported only once a file needs them."""

import re
from collections.abc import Iterator

from ...containers import frames
from ...containers.compression import ZSTD_MAGIC, Content
from ...containers.declarations import ReadDocuments
from ...rows import Rows

_JSON_REQUEST = re.compile(rb'\{\s*"resource')
_JSON_TRACES = re.compile(rb'\s*\{\s*"resourceSpans"')
# A group's tag and length, then the tag of its resource or of a scope.
_PROTOBUF_REQUEST = re.compile(rb"\x0a[\x80-\xff]{0,4}[\x00-\x7f][\x0a\x12]")


def is_protobuf(head: bytes) -> bool:
    # Protobuf's first byte is also a newline, so text can match too. Only a span, log record or metric inside is proof.
    if not _PROTOBUF_REQUEST.match(head):
        return False
    from . import protobuf

    return protobuf.signal(head) is not None


def is_framed(head: bytes) -> bool:
    payload = frames.first_frame(head)
    return bool(payload.startswith(ZSTD_MAGIC) or _JSON_REQUEST.match(payload) or is_protobuf(payload))


def read_protobuf(content: Content, rows: Rows, read_documents: ReadDocuments) -> Iterator[None]:
    """A bare message is a run of resource groups, and each alone is a valid message."""
    for piece in frames.in_pieces(frames.protobuf_items(content, rows)):
        _read_piece(piece, rows, read_documents)
        yield


def read_framed(content: Content, rows: Rows, read_documents: ReadDocuments) -> Iterator[None]:
    for piece in frames.in_pieces(frames.length_prefixed(content, rows)):
        _read_piece(piece, rows, read_documents)
        yield


def read_json_at_once(piece: bytes, rows: Rows) -> bool:
    if not _JSON_TRACES.match(piece):
        return False
    from . import columnar

    if (spans := columnar.spans_from_json(piece)) is not None:
        rows.add_span_table(spans)
    return spans is not None


def _read_piece(messages: list[frames.Message], rows: Rows, read_documents: ReadDocuments) -> None:
    if documents := [(position, data) for position, data in messages if data.startswith(b"{")]:
        read_documents(documents)
    if others := [(position, data) for position, data in messages if not data.startswith(b"{")]:
        from . import protobuf

        protobuf.read(others, rows)
