"""Just enough of protobuf's wire format to find where messages start and end without decoding them."""

from collections.abc import Iterator

VARINT, FIXED64, DELIMITED, FIXED32 = 0, 1, 2, 5
MAX_VARINT_BYTES = 10


class Malformed(Exception):
    """The bytes are not protobuf."""


def varint(data: bytes, start: int) -> tuple[int, int]:
    """The number at `start`, and the offset after it."""
    value = 0
    for index, byte in enumerate(data[start : start + MAX_VARINT_BYTES]):
        value |= (byte & 0x7F) << (7 * index)
        if byte < 0x80:
            return value, start + index + 1
    raise Malformed


def fields(data: bytes, start: int, end: int) -> Iterator[tuple[int, int, int, int]]:
    """Each field's number, wire type, and the start and end of its value. In cut-off data the last overruns `end`."""
    while start < end:
        tag, start = varint(data, start)
        wire_type = tag & 7
        if wire_type == DELIMITED:
            size, start = varint(data, start)
        elif wire_type == VARINT:
            size = varint(data, start)[1] - start
        elif wire_type in (FIXED64, FIXED32):
            size = 8 if wire_type == FIXED64 else 4
        else:
            raise Malformed
        if not 0 < tag >> 3 < 2**29:
            raise Malformed
        yield tag >> 3, wire_type, start, start + size
        start += size


def submessages(data: bytes, start: int, end: int, number: int) -> Iterator[tuple[int, int]]:
    for found, wire_type, value_start, value_end in fields(data, start, min(end, len(data))):
        if (found, wire_type) == (number, DELIMITED):
            yield value_start, value_end
