"""A store in a folder. Beside what every store has, it holds:

warehouse.duckdb       views for other tools
scratch/               the writer's own, and gone when it stops
"""

import os
import shutil
import socket
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from spanhouse.errors import WarehouseError
from spanhouse.store.access import close_to_others, share
from spanhouse.store.base import DATA_FOLDER, LOCK_FILE, MANIFEST_FILE, Store, digest_of
from spanhouse.store.manifest import DataFile, Manifest, parse_manifest

VIEWS_FILE = "warehouse.duckdb"
_MANIFEST_DRAFT = f"{MANIFEST_FILE}.new"
_HOLDER_FILE = "writer.txt"


@dataclass(frozen=True)
class FolderStore(Store):
    root: Path

    def __str__(self) -> str:
        return str(self.root)

    def exists(self) -> bool:
        return (self.root / MANIFEST_FILE).is_file()

    def has_had_a_writer(self) -> bool:
        """Which tells a store from any other folder that has a manifest."""
        return self.exists() and (self.root / LOCK_FILE).exists()

    def read_manifest(self) -> Manifest:
        if not self.exists():
            raise self._is_absent()
        return parse_manifest(str(self), (self.root / MANIFEST_FILE).read_bytes())

    def for_arrow(self, path: str) -> Path:
        return self.root / path

    def fault(self, file: DataFile, thorough: bool = False) -> str | None:
        path = self.root / file.path
        if not path.is_file():
            return f"{path} is missing"
        status = path.stat()
        is_suspect = thorough or status.st_mtime_ns != file.modified_ns
        if status.st_size != file.bytes or (is_suspect and digest_of(path) != file.digest):
            return f"{path} is damaged"
        return None

    def modified_ns(self, file: DataFile) -> int:
        return (self.root / file.path).stat().st_mtime_ns

    @property
    def scratch(self) -> Path:
        return self.root / "scratch"

    @contextmanager
    def writing(self, wait_seconds: float) -> Iterator[None]:
        self._claim()
        with self._locked(wait_seconds):
            if not self.exists():
                self.commit(Manifest())
            self._sweep()
            self.scratch.mkdir()
            share(self.root, self.scratch)
            try:
                yield
            finally:
                self._sweep()

    def new_file(self, table: str, name: str = "") -> Path:
        folder = self.root / DATA_FOLDER / table
        if not folder.exists():
            folder.mkdir(parents=True, exist_ok=True)
            share(self.root, folder.parent)
            share(self.root, folder)
        return folder / (name or f"{os.urandom(12).hex()}.parquet")

    def seal(self, written: Path, rows: int) -> DataFile:
        share(self.root, written)
        status, path = written.stat(), written.relative_to(self.root).as_posix()
        return DataFile(path, rows, status.st_size, digest_of(written), status.st_mtime_ns)

    def make_durable(self, paths: Iterable[str]) -> None:
        files = [self.root / path for path in paths]
        for path in (*files, *{file.parent for file in files}):
            sync(path)

    def commit(self, manifest: Manifest) -> None:
        """One rename, so that a commit is whole or absent."""
        draft = self.root / _MANIFEST_DRAFT
        draft.write_text(manifest.to_json())
        share(self.root, draft)
        sync(draft)
        if (self.root / DATA_FOLDER).exists():
            sync(self.root / DATA_FOLDER)
        draft.replace(self.root / MANIFEST_FILE)
        sync(self.root)

    @contextmanager
    def replacing_views(self) -> Iterator[Path]:
        """Where to write the database of views, which is then swapped in. A reader of the old one keeps it."""
        draft = self.scratch / VIEWS_FILE
        yield draft
        share(self.root, draft, is_read_only=True)
        # A log left by a tool that wrote to the old file would be replayed into the new one.
        (self.root / f"{VIEWS_FILE}.wal").unlink(missing_ok=True)
        draft.replace(self.root / VIEWS_FILE)

    def _for_duckdb(self, path: str) -> Path:
        return self.root / path

    def _claim(self) -> None:
        if self.exists():
            return
        self.root.mkdir(0o700, parents=True, exist_ok=True)
        found = {path.name for path in self.root.iterdir()} - {LOCK_FILE, _HOLDER_FILE, _MANIFEST_DRAFT, "lost+found"}
        # Another writer may have made the store just now.
        if found and not self.exists():
            raise self._is_not_ours()
        close_to_others(self.root)

    @contextmanager
    def _locked(self, wait_seconds: float) -> Iterator[None]:
        # Imported here so that a reader does not wait for it.
        from filelock import FileLock, Timeout

        lock, holder = FileLock(self.root / LOCK_FILE), self.root / _HOLDER_FILE
        try:
            lock.acquire(timeout=wait_seconds)
        except Timeout:
            who = holder.read_text() if holder.exists() else "another process"
            raise WarehouseError(
                f"The store at {self} is locked by {who}. Try again, or pass --wait SECONDS."
            ) from None
        try:
            holder.write_text(f"process {os.getpid()} on {socket.gethostname()} since {datetime.now(UTC):%F %T} UTC")
            share(self.root, holder)
            share(self.root, self.root / LOCK_FILE)
            yield
        finally:
            lock.release()

    def _sweep(self) -> None:
        keep = self.read_manifest().paths_to_keep()
        for path in (self.root / DATA_FOLDER).glob("*/*.parquet"):
            if path.relative_to(self.root).as_posix() not in keep:
                path.unlink()
        shutil.rmtree(self.scratch, ignore_errors=True)
        (self.root / _MANIFEST_DRAFT).unlink(missing_ok=True)


def sync(path: Path) -> None:
    if os.name == "nt" and path.is_dir():
        return  # Windows cannot open a folder.
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
