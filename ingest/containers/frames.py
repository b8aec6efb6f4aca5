"""Files of messages that each begin with their length: after four bytes, or as a repeated protobuf field.

A writer that is killed leaves a frame shorter than its length says, and the next writer appends to that. So a frame
is believed only if another follows it, or if no whole frame begins inside it.
"""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from .. import limits
from ..rows import Rows
from . import wire
from .compression import ZSTD_MAGIC, Content, DamagedData, check_expansion, record_too_large, unpack

# Its position in the file, and its bytes.
Message = tuple[str, bytes]

_PREFIX_BYTES = 4
# Enough to hold any frame's length and the opening of its message.
_START_BYTES = 64
_BLOCK_BYTES = limits.MEGABYTE
# What holding a message costs, so that a run of tiny ones still fills a piece.
_OVERHEAD_BYTES = 200


@dataclass(frozen=True)
class Framing:
    # What the first bytes of a frame look like. Other bytes may look so too.
    start: re.Pattern[bytes]
    # Whether the message of a frame that was found by its look is really one.
    is_message: Callable[[bytes], bool]
    # Otherwise each frame is field 1 of a protobuf message, and so a message itself.
    has_prefix: bool

    def size(self, start: bytes) -> int | None:
        """Of the whole frame, if it begins with a length."""
        if self.has_prefix:
            return _PREFIX_BYTES + int.from_bytes(start[:_PREFIX_BYTES])
        try:
            return sum(wire.varint(start, 1)) if start.startswith(b"\x0a") else None
        except wire.Malformed:
            return None

    def message(self, frame: bytes) -> bytes:
        return frame[_PREFIX_BYTES:] if self.has_prefix else frame


def first_frame(head: bytes) -> bytes:
    """What the first frame would hold, or nothing if the file does not begin with a length."""
    # A real length begins with a small byte. Text, read as a length, would be over 512 MB.
    is_length = head[:1] < b" " and head[:1] not in b"\t\n\r"
    return head[_PREFIX_BYTES : _PREFIX_BYTES + int.from_bytes(head[:_PREFIX_BYTES])] if is_length else b""


def messages(content: Content, framing: Framing, rows: Rows) -> Iterator[Message]:
    """The message of each frame, unpacked if it is zstd."""
    stored_bytes = unpacked_bytes = 0
    for position, message in _Frames(content, framing, rows):
        stored_bytes += len(message)
        unpacked = _unpacked(message, position, rows) if message.startswith(ZSTD_MAGIC) else message
        unpacked_bytes += len(unpacked)
        check_expansion(unpacked_bytes, stored_bytes)
        if unpacked:
            yield position, unpacked


class _Frames:
    """Offsets count from the frame that is being read."""

    def __init__(self, content: Content, framing: Framing, rows: Rows) -> None:
        self.content, self.framing, self.rows = content, framing, rows
        self.buffer = bytearray()

    def __iter__(self) -> Iterator[Message]:
        bookmark = self.rows.bookmark
        while start := self._peek(0, _START_BYTES):
            position = f"record {bookmark.line}" if self.framing.has_prefix else f"byte {bookmark.byte}"
            size, looks_right = self.framing.size(start), self.framing.start.match(start)
            if size is not None and size > limits.MAX_RECORD_BYTES:
                if looks_right:
                    raise record_too_large(position)
                size = None
            if size is not None and self._is_followed(size):
                yield position, self.framing.message(self._take(size))
            elif (found := self._find_frame(before=size if looks_right else None)) is not None:
                self._skip(found, position)
            elif looks_right and size is not None and self._has(size):
                yield position, self.framing.message(self._take(size))
            elif looks_right or len(start) < _START_BYTES:
                self.rows.is_cut_off = True
                return
            else:
                self._skip(len(self.buffer), position)

    def _has(self, size: int) -> bool:
        while len(self.buffer) < size and (block := self.content.read(_BLOCK_BYTES)):
            self.buffer += block
        return len(self.buffer) >= size

    def _peek(self, offset: int, size: int) -> bytes:
        self._has(offset + size)
        return bytes(self.buffer[offset : offset + size])

    def _take(self, size: int) -> bytes:
        taken = self._peek(0, size)
        del self.buffer[:size]
        self.rows.bookmark.move_past(taken, lines=1)
        return taken

    def _skip(self, size: int, position: str) -> None:
        # A crash or a rotation can leave a run of NULs, and an empty message is nothing else.
        if (skipped := self._take(size)).strip(b"\0"):
            self.rows.reject(position, "the record is torn or damaged, as when its writer is killed", skipped)

    def _is_followed(self, end: int) -> bool:
        """Whether the file ends there, or another frame seems to begin."""
        following = self._peek(end, _START_BYTES)
        return bool(self.framing.start.match(following)) or (not following and self._has(end))

    def _find_frame(self, before: int | None) -> int | None:
        """The next frame that is surely whole."""
        offset, before = 1, before or limits.MAX_RECORD_BYTES
        while offset < before and (block := self._peek(offset, _BLOCK_BYTES + _START_BYTES)):
            at = 0
            while (match := self.framing.start.search(block, at)) and offset + match.start() < before:
                if self._is_frame(offset + match.start()):
                    return offset + match.start()
                at = match.start() + 1
            offset += _BLOCK_BYTES
        return None

    def _is_frame(self, offset: int) -> bool:
        size = self.framing.size(self._peek(offset, _START_BYTES))
        if size is None or size > limits.MAX_RECORD_BYTES or not self._is_followed(offset + size):
            return False
        return self.framing.is_message(self.framing.message(self._peek(offset, size)))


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
