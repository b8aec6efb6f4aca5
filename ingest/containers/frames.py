"""Files of length-prefixed records: bare OTLP protobuf, and the Collector file exporter's frames."""

import io
import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from . import json_file, limits, wire
from .content import ZSTD_MAGIC, Content, DamagedData, check_expansion, record_too_large, unpack
from .rows import Rows

_PREFIX_BYTES = 4
# What holding a message costs, so that a run of tiny ones still fills a piece.
_OVERHEAD_BYTES = 200
_GROUP_TAG = b"\x0a"
_JSON_REQUEST = re.compile(rb'\{\s*"resource')
# A group's tag and length, then the tag of its resource or of a scope.
_PROTOBUF_REQUEST = re.compile(rb"\x0a[\x80-\xff]{0,4}[\x00-\x7f][\x0a\x12]")


def is_protobuf(head: bytes) -> bool:
    # The tag is also a newline, so text can start this way; only a span, log record or metric inside settles it.
    if not _PROTOBUF_REQUEST.match(head):
        return False
    from . import otlp_protobuf

    return otlp_protobuf.signal(head) is not None


def is_framed(head: bytes) -> bool:
    size = int.from_bytes(head[:_PREFIX_BYTES])
    payload = head[_PREFIX_BYTES : _PREFIX_BYTES + size]
    # Four bytes of text would be a length of over 512 MB.
    is_length = head[:1] < b" " and head[:1] not in b"\t\n\r"
    return is_length and bool(payload.startswith(ZSTD_MAGIC) or _JSON_REQUEST.match(payload) or is_protobuf(payload))


def read_protobuf(content: Content, rows: Rows) -> Iterator[None]:
    """Fill `rows`, pausing wherever a batch may end."""
    from . import otlp_protobuf

    rows.recognise(otlp_protobuf.FORMAT)
    return _read_messages(_groups(io.BufferedReader(content), rows), rows)


def read_framed(content: Content, rows: Rows) -> Iterator[None]:
    """Fill `rows`, pausing wherever a batch may end."""
    rows.recognise("Collector file")
    return _read_messages(_frames(io.BufferedReader(content), rows), rows)


def _groups(stream: BinaryIO, rows: Rows) -> Iterator[tuple[str, bytes]]:
    """A bare message is a run of resource groups, and each alone is a valid message."""
    offset = 0
    while prefix := stream.read(2):
        while prefix[-1] > 0x7F and len(prefix) <= wire.MAX_VARINT_BYTES and (byte := stream.read(1)):
            prefix += byte
        position = f"byte {offset}"
        if not prefix.startswith(_GROUP_TAG) or len(prefix) > wire.MAX_VARINT_BYTES:
            rows.reject(
                position, "not valid protobuf, so the rest of the file was not read", prefix + stream.read(4096)
            )
            return
        if len(prefix) < 2 or prefix[-1] > 0x7F:
            rows.is_cut_off = True
            return
        if (payload := _payload(stream, wire.varint(prefix, 1)[0], position, rows)) is None:
            return
        offset += len(prefix) + len(payload)
        yield position, prefix + payload


def _frames(stream: BinaryIO, rows: Rows) -> Iterator[tuple[str, bytes]]:
    number = stored_bytes = unpacked_bytes = 0
    while prefix := stream.read(_PREFIX_BYTES):
        number += 1
        position = f"record {number}"
        if len(prefix) < _PREFIX_BYTES:
            rows.is_cut_off = True
            return
        if (payload := _payload(stream, int.from_bytes(prefix), position, rows)) is None:
            return
        stored_bytes += len(payload)
        if payload.startswith(ZSTD_MAGIC):
            payload = _unpacked(payload, position, rows)
        unpacked_bytes += len(payload)
        check_expansion(unpacked_bytes, stored_bytes)
        if payload:
            yield position, payload


def _payload(stream: BinaryIO, size: int, position: str, rows: Rows) -> bytes | None:
    if size > limits.MAX_RECORD_BYTES:
        raise record_too_large(position)
    payload = stream.read(size)
    rows.is_cut_off |= len(payload) < size
    return payload if len(payload) == size else None


def _unpacked(frame: bytes, position: str, rows: Rows) -> bytes:
    """Empty if the frame is damaged: its length is known, so the next one can still be read."""
    try:
        content = unpack(io.BytesIO(frame).read)
        payload = content.read(limits.MAX_RECORD_BYTES + 1)
    except DamagedData:
        content, payload = None, b""
    if len(payload) > limits.MAX_RECORD_BYTES:
        raise record_too_large(position)
    if content is None or content.is_cut_off:
        rows.reject(position, "the compressed record is damaged", frame)
        return b""
    return payload


def _read_messages(messages: Iterable[tuple[str, bytes]], rows: Rows) -> Iterator[None]:
    piece: list[tuple[str, bytes]] = []
    size = 0
    for message in messages:
        piece.append(message)
        size += len(message[1]) + _OVERHEAD_BYTES
        if size >= limits.PIECE_BYTES:
            _read_piece(piece, rows)
            piece, size = [], 0
            yield
    _read_piece(piece, rows)


def _read_piece(messages: list[tuple[str, bytes]], rows: Rows) -> None:
    if documents := [message for message in messages if message[1].startswith(b"{")]:
        json_file.read_documents(documents, rows)
    if others := [message for message in messages if not message[1].startswith(b"{")]:
        from . import otlp_protobuf

        otlp_protobuf.read(others, rows)
