"""Shows a bucket's files to DuckDB and Arrow, so that only the columns and row groups that they ask for are fetched."""

import io
from datetime import UTC, datetime
from threading import get_ident
from typing import Any

from fsspec import AbstractFileSystem

from spanhouse.store.bucket.cache import Cache

PROTOCOL = "store"


class CachedFile(io.RawIOBase):
    def __init__(self, cache: Cache, path: str) -> None:
        self._cache, self._path, self._size = cache, path, cache.size(path)
        # By thread. Several of DuckDB's seek and read one open file at once, with no lock.
        self._positions: dict[int, int] = {}

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origins = {io.SEEK_SET: 0, io.SEEK_CUR: self._positions.get(get_ident(), 0), io.SEEK_END: self._size}
        position = self._positions[get_ident()] = origins[whence] + offset
        return position

    def read(self, size: int = -1) -> bytes:
        start = self.tell()
        content = self._cache.read(self._path, start, self._size if size < 0 else min(self._size, start + size))
        self.seek(start + len(content))
        return content


class StoreFileSystem(AbstractFileSystem):  # type: ignore[misc]
    protocol = PROTOCOL
    # fsspec would otherwise keep each instance for ever.
    cachable = False

    def __init__(self, cache: Cache) -> None:
        super().__init__()
        self._files = cache

    def glob(self, path: str, **_: Any) -> list[str]:
        """The manifest names each file, so there is nothing to look for."""
        return [self._strip_protocol(path)]

    def info(self, path: str, **_: Any) -> dict[str, Any]:
        return {"name": path, "size": self._files.size(self._strip_protocol(path)), "type": "file"}

    def modified(self, path: str) -> datetime:
        """A file never changes."""
        return datetime(2000, 1, 1, tzinfo=UTC)

    def open(self, path: str, mode: str = "rb", **_: Any) -> CachedFile:
        if mode != "rb":
            raise PermissionError("Only `spanhouse build` writes to a store.")
        return CachedFile(self._files, self._strip_protocol(path))
