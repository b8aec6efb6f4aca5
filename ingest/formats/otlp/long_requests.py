"""Arrow parses no JSON document of over a megabyte, and one batch from a Collector is often several.

So a long request is cut before some of its spans, and each piece is closed or opened to make a request of its own.
A cut in any other place gives text that does not parse as requests, so a wrong guess costs only time.
"""

import re

import numpy as np
import pyarrow as pa

from .arrow_text import Unusual, flatten, relist

# Arrow's limit, less room for what is added.
MAX_DOCUMENT_BYTES = 990_000
# Marks a request whose first resource and scope are the last of the request before.
CONTINUES = pa.field("continues", pa.bool_())

_JOINT = b']}]}]}\n{"continues":true,"resourceSpans":[{"scopeSpans":[{"spans":['
# Of OTLP's objects only a span has this key, and writers put nothing but its ids, name and kind before it.
_SPAN_KEY = b'"startTimeUnixNano"'
_OPENS_AN_ITEM = re.compile(rb'(?:,|(?<=\[))\s*(?=\{\s*"\w+"\s*:)')
_MOST_BYTES_BEFORE_KEY = 2000


def cut(piece: bytes) -> tuple[bytes, int]:
    """The documents with none too long, and the number of cuts. Raises Unusual if one span is too long."""
    parts, kept_from, start = list[memoryview](), 0, 0
    while (end := start + MAX_DOCUMENT_BYTES) < len(piece):
        if (line := piece.rfind(b"\n{", start, end)) >= 0:
            start = line + 1
        else:
            comma, start = _before_last_span(piece, start, end)
            parts.append(memoryview(piece)[kept_from:comma])
            kept_from = start
    return _JOINT.join([*parts, memoryview(piece)[kept_from:]]) if parts else piece, len(parts)


def _before_last_span(piece: bytes, start: int, end: int) -> tuple[int, int]:
    """The bounds of the comma, if any, and the space that lie before it."""
    key = piece.rfind(_SPAN_KEY, start, end)
    found = list(_OPENS_AN_ITEM.finditer(piece, max(start + 1, key - _MOST_BYTES_BEFORE_KEY), key + len(_SPAN_KEY) + 2))
    if key < 0 or not found:
        raise Unusual
    return found[-1].span()


def with_headings(requests: pa.Array, continues: pa.Array, cuts: int) -> pa.Array:
    """Lists of ResourceSpans, where each that follows a cut has been given its resource and scope."""
    after_cuts = np.flatnonzero(continues.is_valid())
    if len(after_cuts) != cuts:
        raise Unusual
    groups, request_of_group = flatten(requests)
    scoped, group_of_scope = flatten(groups.field("scopeSpans"))
    first_groups = request_of_group.searchsorted(after_cuts)
    scoped = _with(scoped, "scope", _carried_on(scoped.field("scope"), group_of_scope.searchsorted(first_groups)))
    groups = _with(groups, "scopeSpans", relist(groups.field("scopeSpans"), scoped))
    return relist(requests, _with(groups, "resource", _carried_on(groups.field("resource"), first_groups)))


def _carried_on(headings: pa.Array, gaps: np.ndarray) -> pa.Array:
    # A heading that was written after its spans belongs to those before the cut too.
    if headings.take(gaps).null_count < len(gaps):
        raise Unusual
    sources = np.arange(len(headings))
    sources[gaps] = 0
    return headings.take(np.maximum.accumulate(sources))


def _with(structs: pa.Array, name: str, values: pa.Array) -> pa.Array:
    columns = dict(zip(structs.type.names, structs.flatten(), strict=True)) | {name: values}
    return pa.StructArray.from_arrays(columns.values(), columns.keys())
