"""Keeps the parts of a bucket's files that were read, in a folder that is closed to other users.

A stored file never changes, so nothing here goes stale, and any piece may be deleted at any time by any process.
Each file has a folder of pieces, named START-END-SIZE-CHECKSUM, where SIZE is that of the whole file.
"""

import hashlib
import os
import shutil
import zlib
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import platformdirs

from spanhouse.addresses import Address
from spanhouse.errors import WarehouseError
from spanhouse.store import s3

LIMIT_VARIABLE = "SPANHOUSE_CACHE_MB"
DEFAULT_LIMIT_MB = 2000
PIECE_BYTES = 1_000_000
# What DuckDB reads first, to find a file's footer. It is also the whole of most marts.
TAIL_BYTES = 16_384
# Room is made for this share of the limit at a time, since that takes a look at every piece.
SPARE_SHARE = 0.1


class _Piece(NamedTuple):
    start: int
    end: int
    file_size: int
    checksum: int

    @property
    def name(self) -> str:
        return "-".join(map(str, self))


class Cache:
    def __init__(self, store: Address) -> None:
        self.store = store
        self._all_stores = platformdirs.user_cache_path("spanhouse") / "stores"
        self.folder = self._all_stores / hashlib.sha256(f"{s3.endpoint(store)} {store}".encode()).hexdigest()[:16]
        self._all_stores.mkdir(0o700, parents=True, exist_ok=True)
        self._limit, self._room, self._trimming = _limit_in_bytes(), 0.0, Lock()
        # By file, so that two models that want the same bytes at once fetch them only once.
        self._in_use: dict[str, Lock] = defaultdict(Lock)

    def size(self, path: str) -> int:
        with self._in_use[path]:
            pieces = self._pieces(path)
            return pieces[0].file_size if pieces else self._fetch(path, f"-{TAIL_BYTES}")[2]

    def read(self, path: str, start: int, end: int) -> bytes:
        """Only what no piece holds is fetched. `end` must be within the file."""
        with self._in_use[path]:
            pieces, parts = self._pieces(path), []
            while start < end:
                piece = next((piece for piece in pieces if piece.start <= start < piece.end), None)
                if piece and (content := self._content(path, piece)):
                    first = piece.start
                else:
                    gap_end = min([end, *(piece.start for piece in pieces if piece.start > start)])
                    first, content, _ = self._fetch(path, f"{start}-{gap_end - 1}")
                parts.append(content[start - first : end - first])
                start = first + len(content)
        return b"".join(parts)

    def add(self, path: str, written: Path) -> None:
        size = written.stat().st_size
        with written.open("rb") as file:
            for start in range(0, size, PIECE_BYTES):
                self._keep(path, start, file.read(PIECE_BYTES), size)

    def drop(self, path: str) -> None:
        shutil.rmtree(self._folder_of(path), ignore_errors=True)

    def keep_only(self, paths: Iterable[str]) -> None:
        """This is how an erasure reaches the cache."""
        for folder in set(self.folder.glob("pieces/*")) - set(map(self._folder_of, paths)):
            shutil.rmtree(folder, ignore_errors=True)

    def _folder_of(self, path: str) -> Path:
        return self.folder / "pieces" / path.replace("/", "-")

    def _pieces(self, path: str) -> list[_Piece]:
        try:
            names = os.listdir(self._folder_of(path))  # noqa: PTH208
        except FileNotFoundError:
            return []
        return [_Piece(*map(int, name.split("-"))) for name in names if not name.startswith(".")]

    def _content(self, path: str, piece: _Piece) -> bytes | None:
        """None if it has gone, or is damaged."""
        kept = self._folder_of(path) / piece.name
        with suppress(OSError):
            content = kept.read_bytes()
            if zlib.crc32(content) == piece.checksum:
                os.utime(kept)
                return content
            kept.unlink()
        return None

    def _fetch(self, path: str, span: str) -> tuple[int, bytes, int]:
        start, content, size = s3.read_range(self.store / path, span)
        for at in range(0, len(content), PIECE_BYTES):
            self._keep(path, start + at, content[at : at + PIECE_BYTES], size)
        return start, content, size

    def _keep(self, path: str, start: int, content: bytes, file_size: int) -> None:
        piece, folder = _Piece(start, start + len(content), file_size, zlib.crc32(content)), self._folder_of(path)
        draft = folder / f".{os.urandom(8).hex()}"
        # Where it cannot be kept, only time is lost.
        with suppress(OSError):
            if self._make_room(len(content)):
                folder.mkdir(parents=True, exist_ok=True)
                draft.write_bytes(content)
                draft.replace(folder / piece.name)

    def _make_room(self, size: int) -> bool:
        with self._trimming:
            if size > self._limit:
                return False
            if size > self._room:
                self._room = max(size, self._limit * SPARE_SHARE)
                self._trim(self._limit - self._room)
            self._room -= size
            return True

    def _trim(self, most_bytes: float) -> None:
        """The pieces that were used longest ago go first, whichever store they are of."""
        found = []
        for piece in self._all_stores.glob("*/pieces/*/*"):
            with suppress(FileNotFoundError):
                status = piece.stat()
                found.append((status.st_mtime_ns, status.st_size, piece))
        total = 0
        for _, size, piece in sorted(found, reverse=True):
            total += size
            if total > most_bytes:
                piece.unlink(missing_ok=True)


def _limit_in_bytes() -> int:
    megabytes = os.environ.get(LIMIT_VARIABLE) or str(DEFAULT_LIMIT_MB)
    if not megabytes.isdecimal():
        raise WarehouseError(f"{LIMIT_VARIABLE} must be a whole number of megabytes, such as {DEFAULT_LIMIT_MB}.")
    return int(megabytes) * 1_000_000
