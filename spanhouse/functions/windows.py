"""Finds every window of text that occurs more than once, without hashing each window in turn.

Marks are put where a pair of characters happens to hash low, so equal text is marked alike wherever it stands.
The windows whose first mark is the same one form a run, and they all contain a core that starts at that mark.
Equal windows therefore have equal cores. Where the runs around a core are all equal too, as they are inside a
pasted passage, each run stands for its windows. Only the rest, near a passage's edges, are taken one by one.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Hashes = NDArray[np.uint64]

BASE = 0x9E3779B97F4A7C15
# The mean distance between marks. It affects the time taken and never the result.
MARK_SPACING = 24
CACHED_POWERS = 1 << 19


@dataclass
class Repeats:
    """Stretches of the texts, in order. Those in one group are the same text, window for window."""

    text: Integers
    start: Integers
    end: Integers
    group: Integers


def find_repeats(texts: pa.Array, scopes: Integers, window: int) -> Repeats:
    """No text may be shorter than the window. Only texts with the same scope can match."""
    joined = _Joined(texts, scopes)
    reach = max(1, window // 3)
    marks = joined.marks()
    text = joined.text_at(marks)
    # The windows that start in [low, high) have this mark as their first. From `near`, it is within reach.
    low = np.append(0, marks[:-1] + 1)
    high = np.maximum(low, np.minimum(marks, joined.ends[text] - window) + 1)
    near = np.clip(marks - reach + 1, low, high)
    runs = np.flatnonzero(near < high)

    _, core = np.unique(joined.hash(marks[runs], window - reach + 1, text[runs]), return_inverse=True)
    whole = joined.hash(near[runs], high[runs] - near[runs] + window - 1, text[runs])
    any_whole = np.zeros(len(runs), np.uint64)
    any_whole[core] = whole
    is_mixed = (np.bincount(core, whole != any_whole[core]) > 0)[core]
    is_shared = (np.bincount(core) > 1)[core]
    alike, mixed = runs[is_shared & ~is_mixed], runs[is_mixed]

    singles = np.concatenate([ranges(low, near), ranges(near[mixed], high[mixed])])
    start, end = np.concatenate([near[alike], singles]), np.concatenate([high[alike] - 1, singles]) + window
    text = joined.text_at(start)
    _, group, sizes = np.unique(joined.hash(start, end - start, text), return_inverse=True, return_counts=True)
    kept = np.flatnonzero(sizes[group] > 1)
    kept = kept[np.argsort(start[kept])]
    offset = joined.starts[text[kept]]
    return Repeats(text[kept], start[kept] - offset, end[kept] - offset, np.cumsum(sizes > 1)[group[kept]] - 1)


def ranges(low: Integers, high: Integers) -> Integers:
    """Every number of every range [low, high), in order."""
    sizes = high - low
    return np.asarray(np.arange(sizes.sum()) + np.repeat(high - np.cumsum(sizes), sizes), np.int64)


class _Joined:
    """The texts end to end, with running sums that give a polynomial hash of any stretch at once."""

    def __init__(self, texts: pa.Array, scopes: Integers) -> None:
        lengths = pc.utf8_length(texts).to_numpy().astype(np.int64)
        self.ends = np.cumsum(lengths)
        self.starts = self.ends - lengths
        self.salts = scopes.astype(np.uint64) * np.uint64(0xD1B54A32D192ED03)
        self.points = _code_points(texts, self.ends[-1])
        size = len(self.points)
        is_cached = size <= CACHED_POWERS
        powers, self.inverse_powers = _cached_powers(1 << size.bit_length()) if is_cached else _powers(size)
        self.sums = np.zeros(size + 1, np.uint64)
        np.multiply(self.points, powers[:size], out=self.sums[1:])
        np.cumsum(self.sums, out=self.sums)

    def marks(self) -> Integers:
        """Each text's last character is a mark too, so that no run crosses from one text to the next."""
        pairs = self.points[:-1] * np.uint32(0x01000193)
        pairs += self.points[1:]
        pairs *= np.uint32(0x9E3779B1)
        is_mark = np.append(pairs <= np.uint32(0xFFFFFFFF // MARK_SPACING), True)
        is_mark[self.ends - 1] = True
        return np.flatnonzero(is_mark)

    def text_at(self, positions: Integers) -> Integers:
        return np.searchsorted(self.ends, positions, side="right")

    def hash(self, start: Integers, length: Integers | int, text: Integers) -> Hashes:
        content = (self.sums[start + length] - self.sums[start]) * self.inverse_powers[start]
        return np.asarray(content + self.salts[text] + np.asarray(length, np.uint64), np.uint64)


def _code_points(texts: pa.Array, chars: int) -> NDArray[np.unsignedinteger]:
    """Without a Python string for each text, since making those holds the interpreter lock."""
    encoded = pc.binary_join(pa.ListArray.from_arrays([0, len(texts)], texts), "")[0].as_buffer()
    if len(encoded) == chars:
        return np.frombuffer(encoded, np.uint8)
    return np.frombuffer(str(encoded, "utf-8").encode("utf-32-le"), np.uint32)


def _powers(size: int) -> tuple[Hashes, Hashes]:
    rising, falling = (
        np.cumprod(np.full(size, base, np.uint64), dtype=np.uint64) for base in (BASE, pow(BASE, -1, 1 << 64))
    )
    # One more factor of the base, so that a stretch's first character cannot be mistaken for its length.
    return rising * np.uint64(BASE), falling


_cached_powers = lru_cache(_powers)
