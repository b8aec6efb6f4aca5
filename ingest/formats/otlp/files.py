"""Knows OTLP by its bytes. Protobuf's library and Arrow are imported only once a file needs them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...containers import frames
from ...containers.compression import ZSTD_MAGIC, Content
from ...containers.declarations import ReadDocuments
from ...rows import Rows

if TYPE_CHECKING:
    import pyarrow as pa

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
    return _is_request(frames.first_frame(head))


def _is_request(payload: bytes) -> bool:
    return bool(payload.startswith(ZSTD_MAGIC) or _JSON_REQUEST.match(payload) or is_protobuf(payload))


# A bare message is a run of resource groups, and each alone is a valid message.
_GROUPS = frames.Framing(_PROTOBUF_REQUEST, is_protobuf, has_prefix=False)
_OPENINGS = b"|".join([re.escape(ZSTD_MAGIC), _JSON_REQUEST.pattern, _PROTOBUF_REQUEST.pattern])
_FRAMES = frames.Framing(re.compile(rb"(?s)[\x00-\x1f]...(%b)" % _OPENINGS), _is_request, has_prefix=True)


def read_protobuf(content: Content, rows: Rows, read_documents: ReadDocuments) -> Iterator[None]:
    return _read_frames(frames.messages(content, _GROUPS, rows), rows, read_documents)


def read_framed(content: Content, rows: Rows, read_documents: ReadDocuments) -> Iterator[None]:
    return _read_frames(frames.messages(content, _FRAMES, rows), rows, read_documents)


def _read_frames(messages: Iterator[frames.Message], rows: Rows, read_documents: ReadDocuments) -> Iterator[None]:
    for piece in frames.in_pieces(messages):
        _read_piece(piece, rows, read_documents)
        yield


def is_json_traces(content: bytes) -> bool:
    return bool(_JSON_TRACES.match(content))


def is_protobuf_traces(content: bytes) -> bool:
    if not _PROTOBUF_REQUEST.match(content):
        return False
    from . import protobuf

    return protobuf.signal(content) == "traces"


def read_json_files(contents: list[bytes]) -> tuple[pa.Table, list[int]] | None:
    from . import columnar

    return columnar.spans_from_json_files(contents)


def read_protobuf_files(contents: list[bytes]) -> tuple[pa.Table, list[int]] | None:
    from . import protobuf

    return protobuf.spans_in_arrow(contents)


def read_json_at_once(piece: bytes, rows: Rows) -> bool:
    if not is_json_traces(piece):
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
