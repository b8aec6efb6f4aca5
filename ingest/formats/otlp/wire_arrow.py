"""Protobuf messages to an Arrow struct array, with no Python object per message.

Each step reads one field from every message at once, so the number of steps is that of the longest message.
Without prompts, a plain loop over the generated classes takes about three times as long, and holds the GIL.
"""

import numpy as np
import pyarrow as pa
from google.protobuf.descriptor import Descriptor, FieldDescriptor

from ...containers import wire
from .arrow_text import Unusual

# With fewer messages than this left, a step in numpy costs more than reading their fields in Python.
_MIN_MESSAGES_PER_STEP = 24
# Bound the memory for one level's fields. The record-by-record path has limits of its own.
_MAX_FIELDS, _MAX_FIELDS_IN_PYTHON = 8_000_000, 1_000_000
_WIRE_TYPES = {
    FieldDescriptor.TYPE_MESSAGE: wire.DELIMITED,
    FieldDescriptor.TYPE_STRING: wire.DELIMITED,
    FieldDescriptor.TYPE_BYTES: wire.DELIMITED,
    FieldDescriptor.TYPE_DOUBLE: wire.FIXED64,
    FieldDescriptor.TYPE_FIXED64: wire.FIXED64,
    FieldDescriptor.TYPE_FIXED32: wire.FIXED32,
}
# Lets a read run past a malformed last field, which is then caught by its length.
_PADDING = bytes(2 * wire.MAX_VARINT_BYTES)


class Decoder:
    """Raises Unusual for a field that the Arrow type lacks, and for anything malformed."""

    def __init__(self, data: bytes) -> None:
        self._data = data + _PADDING
        self._bytes = np.frombuffer(self._data, np.uint8)

    def messages(
        self, starts: np.ndarray, ends: np.ndarray, descriptor: Descriptor, struct: pa.DataType, absent: pa.Array = None
    ) -> pa.Array:
        """The struct's fields are named as in protobuf's JSON. Bytes become hex text."""
        owners, tags, value_starts, value_ends = self._fields(starts, ends)
        columns, known = [], 0
        for field in struct:
            described = descriptor.fields_by_camelcase_name[field.name]
            found = np.flatnonzero(tags == described.number << 3 | _WIRE_TYPES.get(described.type, wire.VARINT))
            found = found[np.argsort(owners[found], kind="stable")]
            known += len(found)
            counts = np.bincount(owners[found], minlength=len(starts))
            columns.append(self._column(counts, value_starts[found], value_ends[found], described, field.type))
        if known != len(tags):
            raise Unusual
        return pa.StructArray.from_arrays(columns, fields=list(struct), mask=absent)

    def _column(
        self, counts: np.ndarray, starts: np.ndarray, ends: np.ndarray, field: FieldDescriptor, arrow_type: pa.DataType
    ) -> pa.Array:
        """One field of every message. `counts` says how often each message has it."""
        if not len(starts):
            return pa.nulls(len(counts), arrow_type)
        if field.message_type and pa.types.is_list(arrow_type):
            items = self.messages(starts, ends, field.message_type, arrow_type.value_type)
            return pa.ListArray.from_arrays(np.append(0, counts.cumsum()).astype(np.int32), items)
        if counts.max() > 1:
            raise Unusual
        absent = counts == 0
        if field.message_type:
            bounds = np.zeros((2, len(counts)), np.int64)
            bounds[:, ~absent] = starts, ends
            return self.messages(bounds[0], bounds[1], field.message_type, arrow_type, pa.array(absent))
        return self._scalars(starts, ends, field.type).cast(arrow_type).take(pa.array(counts.cumsum() - 1, mask=absent))

    def _scalars(self, starts: np.ndarray, ends: np.ndarray, field_type: int) -> pa.Array:
        if field_type == FieldDescriptor.TYPE_STRING:
            # Every other item of this view is a wanted string; the rest are the gaps between them.
            offsets = np.column_stack([starts, ends]).astype(np.int32)
            view = pa.StringArray.from_buffers(offsets.size - 1, pa.py_buffer(offsets), pa.py_buffer(self._data))
            return view.take(np.arange(0, offsets.size, 2))
        if field_type not in _WIRE_TYPES:
            numbers = self._varints(starts)[0]
            if field_type == FieldDescriptor.TYPE_UINT32 and (numbers >> 32).any():
                raise Unusual
            return pa.array(numbers)
        width = int(ends[0] - starts[0])
        if width not in (4, 8, 16) or np.any(ends - starts != width):
            raise Unusual
        raw = np.lib.stride_tricks.sliding_window_view(self._bytes, width)[starts].tobytes()
        if field_type == FieldDescriptor.TYPE_BYTES:
            offsets = np.arange(len(starts) + 1, dtype=np.int32) * 2 * width
            return pa.StringArray.from_buffers(len(starts), pa.py_buffer(offsets), pa.py_buffer(raw.hex().encode()))
        return pa.array(np.frombuffer(raw, "<f8" if field_type == FieldDescriptor.TYPE_DOUBLE else f"<u{width}"))

    def _fields(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Four rows, with a column for each field: its message, its tag, and the start and end of its value."""
        owners = np.flatnonzero(starts < ends)
        cursors, limits = starts[owners], ends[owners]
        steps, count = [], 0
        while len(owners) >= _MIN_MESSAGES_PER_STEP:
            tags, after_tag = self._varints(cursors)
            wire_types = tags & 7
            is_fixed = (wire_types == wire.FIXED64) | (wire_types == wire.FIXED32)
            is_delimited = wire_types == wire.DELIMITED
            numbers, after_number = self._varints(np.where(is_fixed, len(self._data) - 1, after_tag))
            fixed_sizes = np.where(wire_types == wire.FIXED64, 8, 4)
            sizes = np.where(is_fixed, fixed_sizes, np.where(is_delimited, numbers, 0))
            value_starts = np.where(is_delimited, after_number, after_tag)
            value_ends = np.where(is_fixed, after_tag, after_number) + sizes
            count += len(owners)
            if count > _MAX_FIELDS or np.any((value_ends > limits) | (value_ends < value_starts)):
                raise Unusual
            steps.append(np.stack([owners, tags, value_starts, value_ends]))
            unfinished = value_ends < limits
            owners, cursors, limits = owners[unfinished], value_ends[unfinished], limits[unfinished]
        rest: list[tuple[int, int, int, int]] = []
        for owner, cursor, limit in zip(owners.tolist(), cursors.tolist(), limits.tolist(), strict=True):
            for number, wire_type, start, end in wire.fields(self._data, cursor, limit):
                if end > limit or len(rest) > _MAX_FIELDS_IN_PYTHON:
                    raise Unusual
                rest.append((owner, number << 3 | wire_type, start, end))
        return np.concatenate([*steps, np.array(rest, np.int64).reshape(-1, 4).T], axis=1)

    def _varints(self, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The number at each start, and the offset after it."""
        first = self._bytes[starts]
        numbers, ends = (first & 0x7F).astype(np.int64), starts + 1
        longer = np.flatnonzero(first > 0x7F)
        for shift in range(7, 7 * wire.MAX_VARINT_BYTES, 7):
            if not len(longer):
                break
            following = self._bytes[ends[longer]]
            numbers[longer] |= (following & 0x7F).astype(np.int64) << shift
            ends[longer] += 1
            longer = longer[following > 0x7F]
        if len(longer):
            raise Unusual
        return numbers, ends
