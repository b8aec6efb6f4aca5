"""A store under a prefix of a bucket.

A writer may stall for any length of time, lose its claim, and go on as if it had not. Three rules keep the data safe.

1. A commit replaces only the manifest that this writer last wrote. No two manifests have the same bytes.
2. A writer commits once before it does anything else. From then on, every commit of an earlier writer fails.
3. A sweep lists the files first, and reads the manifest second. If that is still this writer's, no later writer can
   have sent a file that is on the list. If it is not, the sweep deletes only this writer's own files.
"""

import gzip
import os
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, BinaryIO, cast

from spanhouse.addresses import Address
from spanhouse.db.connections import Connection, Limits, run
from spanhouse.errors import BuildError
from spanhouse.store import s3
from spanhouse.store.base import DATA_FOLDER, LOCK_FILE, MANIFEST_FILE, Store, digest_of
from spanhouse.store.bucket.cache import Cache
from spanhouse.store.bucket.claim import claimed
from spanhouse.store.bucket.filesystem import PROTOCOL, CachedFile, StoreFileSystem
from spanhouse.store.manifest import DataFile, Manifest, parse_manifest

# Columns that lie closer than this are fetched in one request. DuckDB's own choice grows with the network's delay,
# until it fetches the prompts that lie between two narrow columns.
COLUMN_GAP_BYTES = 4096


class BucketStore(Store):
    is_remote = True

    def __init__(self, address: Address, writer_id: str = "") -> None:
        self.address = address
        # The name of each file that this writer makes, and the id of each of its commits, begins with this.
        self._writer_id = writer_id or os.urandom(6).hex()
        # While writing: the manifest as this writer last wrote it, and its ETag.
        self._committed: tuple[bytes, str] | None = None
        self._is_commit_in_doubt = False

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker reads and writes files, and never commits."""
        return BucketStore, (self.address, self._writer_id)

    def __str__(self) -> str:
        return str(self.address)

    def exists(self) -> bool:
        return s3.describe(self.address / MANIFEST_FILE) is not None

    def read_manifest(self) -> Manifest:
        if self._committed:
            return self._parsed(self._committed[0])
        manifest, etag = self._latest()
        if etag is None:
            raise self._is_absent()
        return manifest

    def connect(self, limits: Limits) -> Connection:
        connection = super().connect(limits)
        connection.register_filesystem(StoreFileSystem(self._cache))
        # What is read ahead is often not needed, as when the other side of a join is empty.
        run(connection, f"set global parquet_prefetch_column_gap = {COLUMN_GAP_BYTES}; set global read_ahead_depth = 0")
        return connection

    def for_arrow(self, path: str) -> BinaryIO:
        return cast(BinaryIO, CachedFile(self._cache, path))

    def fault(self, file: DataFile, thorough: bool = False) -> str | None:
        if (listed := self._listing.get(file.path)) is None:
            return f"{self.address / file.path} is missing"
        is_suspect = thorough or self.modified_ns(file) != file.modified_ns
        if listed.bytes != file.bytes or (is_suspect and self._digest(file) != file.digest):
            self._cache.drop(file.path)
            return f"{self.address / file.path} is damaged"
        return None

    def modified_ns(self, file: DataFile) -> int:
        return _stamp(self._listing[file.path].etag)

    @property
    def scratch(self) -> Path:
        folder = self._cache.folder / "scratch" / self._writer_id
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    @contextmanager
    def writing(self, wait_seconds: float) -> Iterator[None]:
        # The second look is for a store that another writer made just now.
        if not self.exists() and self._holds_files() and not self.exists():
            raise self._is_not_ours()
        with claimed(self.address, self._writer_id, wait_seconds):
            try:
                # This fails if a writer whose claim has run out commits first.
                while not self._swap(*self._latest()):
                    pass
                self._sweep()
                yield
            except BaseException as error:
                # A commit that got no answer may yet arrive, and need its files. The next writer sweeps in any case.
                if self._committed and not self._is_commit_in_doubt:
                    with suppress(OSError):
                        # The new writer may have deleted a file of ours, which is then the error that we met.
                        if not self._sweep() and isinstance(error, Exception):
                            raise self._is_taken_over() from None
                raise
            else:
                self._sweep()
            finally:
                self._committed = None
                shutil.rmtree(self.scratch, ignore_errors=True)

    def new_file(self, table: str, name: str = "") -> Path:
        folder = self.scratch / DATA_FOLDER / table
        folder.mkdir(parents=True, exist_ok=True)
        return folder / (name or f"{self._writer_id}{os.urandom(8).hex()}.parquet")

    def seal(self, written: Path, rows: int) -> DataFile:
        path = written.relative_to(self.scratch).as_posix()
        etag = s3.upload(self.address / path, written)
        file = DataFile(path, rows, written.stat().st_size, digest_of(written), _stamp(etag))
        self._cache.add(path, written)
        written.unlink()
        return file

    def make_durable(self, paths: Iterable[str]) -> None:
        """A file is durable once it has been sent."""

    def commit(self, manifest: Manifest) -> None:
        assert self._committed, "Only a writer commits."
        if not self._swap(manifest, self._committed[1]):
            raise self._is_taken_over()

    def _for_duckdb(self, path: str) -> str:
        return f"{PROTOCOL}://{path}"

    @cached_property
    def _cache(self) -> Cache:
        return Cache(self.address)

    @cached_property
    def _listing(self) -> dict[str, s3.Listed]:
        """Taken after the manifest was read, so it has each file that the manifest names."""
        return self._list()

    def _list(self) -> dict[str, s3.Listed]:
        found = s3.list_below(self.address / DATA_FOLDER)
        return {f"{DATA_FOLDER}/{name}": listed for name, listed in found}

    def _holds_files(self) -> bool:
        return any(name != LOCK_FILE for name, _ in s3.list_below(self.address))

    def _digest(self, file: DataFile) -> str:
        """Of what is in the bucket, and not of what is in the cache."""
        with TemporaryFile() as copy:
            s3.download(self.address / file.path, copy)
            copy.seek(0)
            return digest_of(copy)

    def _latest(self) -> tuple[Manifest, str | None]:
        """The bucket's manifest and its ETag. This machine then drops whatever the store no longer holds."""
        scratch_folders = list(self._cache.folder.glob("scratch/*"))
        content, etag = self._fetch_manifest()
        manifest = self._parsed(content) if etag else Manifest()
        self._cache.keep_only(manifest.paths_to_keep())
        for folder in scratch_folders:
            if not manifest.commit_id.startswith(folder.name):
                shutil.rmtree(folder, ignore_errors=True)
        return manifest, etag

    def _fetch_manifest(self) -> tuple[bytes, str | None]:
        address = self.address / MANIFEST_FILE
        if self._committed and (listed := s3.describe(address)) and listed.etag == self._committed[1]:
            return self._committed
        found = s3.read(address)
        if not found:
            return b"", None
        self.keeps_old_versions = found.is_versioned
        return found.content, found.etag

    def _parsed(self, content: bytes) -> Manifest:
        return parse_manifest(str(self), content)

    def _swap(self, manifest: Manifest, etag: str | None) -> bool:
        # It is mostly SQL, and each command fetches it.
        text = replace(manifest, commit_id=self._writer_id + os.urandom(6).hex()).to_json()
        content = gzip.compress(text.encode(), 6)
        self._is_commit_in_doubt = True
        new_etag = s3.swap(self.address / MANIFEST_FILE, content, etag)
        self._is_commit_in_doubt = False
        if new_etag:
            self._committed = content, new_etag
        return new_etag is not None

    def _sweep(self) -> bool:
        """Whether the store is still this writer's."""
        paths = [path for path in self._list() if path.count("/") == 2 and path.endswith(".parquet")]
        manifest, etag = self._latest()
        if etag is None:
            return False
        is_ours = manifest.commit_id.startswith(self._writer_id)
        unnamed = set(paths) - manifest.paths_to_keep()
        s3.delete(self.address / path for path in unnamed if is_ours or Path(path).name.startswith(self._writer_id))
        return is_ours

    def _is_taken_over(self) -> BuildError:
        return BuildError(
            f"Another writer took over the store at {self}, after this one's claim had run out. "
            "Nothing that either committed is lost. Run the command again."
        )


def _stamp(etag: str) -> int:
    """It stands for a file's time, which a write to S3 does not tell. Both change when the file is written over."""
    return zlib.crc32(etag.strip('"').encode())
