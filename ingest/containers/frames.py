"""Files of messages that each begin with their length: after four bytes, or as a repeated protobuf field."""

import io
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from .. import limits
from ..rows import Rows
from . import wire
from .compression import ZSTD_MAGIC, Content, DamagedData, check_expansion, record_too_large, unpack

# Its position in the file, and its bytes.
Message = tuple[str, bytes]

_PREFIX_BYTES = 4
# What holding a message costs, so that a run of tiny ones still fills a piece.
_OVERHEAD_BYTES = 200
_FIELD_1_TAG = b"\x0a"


def first_frame(head: bytes) -> bytes:
    """What the first frame would hold, or nothing if the file does not begin with a length."""
    # A real length begins with a small byte. Text, read as a length, would be over 512 MB.
    is_length = head[:1] < b" " and head[:1] not in b"\t\n\r"
    return head[_PREFIX_BYTES : _PREFIX_BYTES + int.from_bytes(head[:_PREFIX_BYTES])] if is_length else b""


def protobuf_items(content: Content, rows: Rows) -> Iterator[Message]:
    """Each item of a message that is one repeated field, with its tag and length, so that it is a message too."""
    stream = io.BufferedReader(content)
    offset = 0
    while prefix := stream.read(2):
        while prefix[-1] > 0x7F and len(prefix) <= wire.MAX_VARINT_BYTES and (byte := stream.read(1)):
            prefix += byte
        position = f"byte {offset}"
        if not prefix.startswith(_FIELD_1_TAG) or len(prefix) > wire.MAX_VARINT_BYTES:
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


def length_prefixed(content: Content, rows: Rows) -> Iterator[Message]:
    """Each frame's payload, unpacked if it is zstd."""
    stream = io.BufferedReader(content)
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


def in_pieces(messages: Iterable[Message]) -> Iterator[list[Message]]:
    """As many at a time as are worth parsing together."""
    piece: list[Message] = []
    size = 0
    for message in messages:
        piece.append(message)
        size += len(message[1]) + _OVERHEAD_BYTES
        if size >= limits.PIECE_BYTES:
            yield piece
            piece, size = [], 0
    yield piece
