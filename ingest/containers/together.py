"""Reads many small files in one pass. Each call into Arrow costs as much as parsing a small file does."""

import io
from collections.abc import Iterator, Mapping, Sequence

from .. import limits
from ..errors import UnreadableFile
from ..schema import SharedBatch
from .compression import unpack
from .declarations import Format, ManyAtOnce


def read_together(files: Mapping[int, bytes], formats: Sequence[Format]) -> Iterator[SharedBatch]:
    """Files that are in no batch have something unusual in them, and are to be read one by one."""
    ways = {format.name: format.many_at_once for format in formats if format.many_at_once}
    groups: dict[str, dict[int, bytes]] = {name: {} for name in ways}
    size = 0
    for number, (key, data) in enumerate(files.items(), 1):
        content = _whole_content(data)
        if name := next((name for name, way in ways.items() if way.matches(content)), None):
            groups[name][key] = content
            size += len(content)
        if size >= limits.PIECE_BYTES or number == len(files):
            for name, group in groups.items():
                yield from _read_most(name, ways[name], group)
            groups, size = {name: {} for name in ways}, 0


def _whole_content(data: bytes) -> bytes:
    """Empty if it is damaged, unfinished or not so small after all."""
    try:
        content = unpack(io.BytesIO(data).read)
    except UnreadableFile:
        return b""
    return b"" if content.is_cut_off or len(content.head) >= limits.HEAD_BYTES else content.head


def _read_most(name: str, way: ManyAtOnce, files: dict[int, bytes]) -> Iterator[SharedBatch]:
    """One unusual file is found by halving. If both halves have one, such files are common and the search stops."""
    parts = [list(files)] if files else []
    while parts:
        unread = []
        for keys in parts:
            if read := way.read([files[key] for key in keys]):
                spans, counts = read
                yield SharedBatch(name, spans, dict(zip(keys, counts, strict=True)))
            else:
                unread.append(keys)
        half = len(unread[0]) // 2 if len(unread) == 1 else 0
        parts = [unread[0][:half], unread[0][half:]] if half else []
