"""What a store does, in a folder or in a bucket. Nothing else opens, lists, writes, deletes or commits its files.

manifest.json          which files make up each table
data/TABLE/*.parquet   never changed once written, and meaningless until a commit names it
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import AbstractContextManager
from io import BufferedIOBase
from pathlib import Path
from typing import BinaryIO

from spanhouse.db.connections import Connection, Limits, open_connection
from spanhouse.db.quoting import read_parquet
from spanhouse.errors import WarehouseError
from spanhouse.store.manifest import DataFile, Manifest

DATA_FOLDER = "data"
MANIFEST_FILE = "manifest.json"
LOCK_FILE = "writer.lock"


class Store(ABC):
    """Tables name their files by paths from the top of the store. A copy of this object works on a worker too."""

    # Whether other machines reach it with no mount, and each byte that is read must first be fetched.
    is_remote = False
    # Whether what it deletes is kept all the same. It is known once the manifest has been read.
    keeps_old_versions = False

    @abstractmethod
    def exists(self) -> bool: ...

    @abstractmethod
    def read_manifest(self) -> Manifest: ...

    def connect(self, limits: Limits) -> Connection:
        """A connection that can run what `scan` gives."""
        return open_connection(limits)

    def scan(self, files: Iterable[DataFile | str], *options: str) -> str:
        """SQL that reads these files."""
        paths = (file if isinstance(file, str) else file.path for file in files)
        return read_parquet(map(self._for_duckdb, paths), *options)

    @abstractmethod
    def for_arrow(self, path: str) -> Path | BinaryIO: ...

    @abstractmethod
    def fault(self, file: DataFile, thorough: bool = False) -> str | None:
        """Why a file cannot be trusted, if it cannot."""

    @abstractmethod
    def modified_ns(self, file: DataFile) -> int: ...

    @property
    @abstractmethod
    def scratch(self) -> Path:
        """A folder that is the writer's own, and gone when it stops."""

    @abstractmethod
    def writing(self, wait_seconds: float) -> AbstractContextManager[None]:
        """Be the one writer. What no commit names is cleared away, before and after."""

    @abstractmethod
    def new_file(self, table: str, name: str = "") -> Path:
        """Where to write a file. Its name is one that no other attempt, here or on another machine, will use."""

    @abstractmethod
    def seal(self, written: Path, rows: int) -> DataFile:
        """Take a finished file, and describe it for the manifest."""

    @abstractmethod
    def make_durable(self, paths: Iterable[str]) -> None:
        """Have these sealed files outlast a power cut. It must be done before a commit names them."""

    @abstractmethod
    def commit(self, manifest: Manifest) -> None:
        """It is whole or absent."""

    @abstractmethod
    def _for_duckdb(self, path: str) -> Path | str: ...

    def _is_absent(self) -> WarehouseError:
        return WarehouseError(f"There is no store at {self}. Make one with `spanhouse build EXPORTS`, or pass --store.")

    def _is_not_ours(self) -> WarehouseError:
        """The sweep deletes what it does not know, so it must never be let loose on someone's own files."""
        return WarehouseError(
            f"{self} holds files but no {MANIFEST_FILE}. If it was a store, restore that file from a backup; "
            "if not, choose an empty folder with --store."
        )


def digest_of(source: Path | BufferedIOBase) -> str:
    import hashlib

    with source.open("rb") if isinstance(source, Path) else source as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:24]
