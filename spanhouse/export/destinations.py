"""Puts a new export in the place of the last, in a folder or a bucket. It never deletes what it did not write."""

import ctypes
import json
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from spanhouse.addresses import Address, Location
from spanhouse.errors import WarehouseError
from spanhouse.store.base import LOCK_FILE
from spanhouse.store.folder import sync

INDEX_FILE = "export.json"
SOURCES_FILE = "sources.yml"
# From Linux's headers.
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


def replacing_export(destination: Location, is_private: bool) -> AbstractContextManager[Path]:
    """An empty folder to write in. No reader sees its files until all are written."""
    return _in_folder(destination, is_private) if isinstance(destination, Path) else _in_bucket(destination)


@contextmanager
def _in_folder(folder: Path, is_private: bool) -> Iterator[Path]:
    if os.path.ismount(folder) or Path.cwd().is_relative_to(folder):
        raise WarehouseError(
            f"An export replaces its whole folder, which cannot be done to {folder}. Name one within it."
        )
    draft, index = folder.with_name(f".{folder.name}.draft"), folder / INDEX_FILE
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name(f".{folder.name}.lock")):
        shutil.rmtree(draft, ignore_errors=True)

        def check() -> None:
            names = [path.name for path in folder.iterdir()] if folder.exists() else []
            _check_is_ours(folder, names, index.read_bytes() if index.is_file() else b"")

        check()
        draft.mkdir(0o700 if is_private else 0o777)
        try:
            if folder.exists():
                _copy_access(folder, draft, is_private)
            yield draft
            for path in (*draft.iterdir(), draft):
                sync(path)
            check()
            _exchange(draft, folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _copy_access(folder: Path, draft: Path, is_private: bool) -> None:
    status = folder.stat()
    with suppress(OSError):
        shutil.chown(draft, group=status.st_gid)
    # As with a store, a folder that is closed to others was left open to its group on purpose.
    draft.chmod(0o700 if is_private and status.st_mode & 0o007 else status.st_mode)


def _exchange(draft: Path, folder: Path) -> None:
    """Where two folders cannot change places in one step, there is a moment with none."""
    if sys.platform == "linux" and (rename := getattr(ctypes.CDLL(None), "renameat2", None)):
        if rename(_AT_FDCWD, bytes(draft), _AT_FDCWD, bytes(folder), _RENAME_EXCHANGE) == 0:
            return
    old = folder.with_name(f".{folder.name}.old")
    shutil.rmtree(old, ignore_errors=True)
    if folder.exists():
        folder.rename(old)
    draft.rename(folder)
    shutil.rmtree(old, ignore_errors=True)


@contextmanager
def _in_bucket(prefix: Address) -> Iterator[Path]:
    """S3 cannot change several objects at once. So all are sent unseen, and then made to appear within a moment."""
    from spanhouse.store import s3
    from spanhouse.store.bucket.claim import claimed

    def old_names() -> set[str]:
        names = {name for name, _ in s3.list_below(prefix)} - {LOCK_FILE}
        index = s3.read(prefix / INDEX_FILE)
        _check_is_ours(prefix, names, index.content if index else b"")
        return names

    old_names()
    with claimed(prefix, os.urandom(6).hex(), wait_seconds=0), TemporaryDirectory() as folder:
        yield Path(folder)
        old, new = old_names(), {path.name: path for path in Path(folder).iterdir()}
        tables = {name.removesuffix(".parquet"): None for name in old | new.keys() if name.endswith(".parquet")}
        with s3.staged({prefix / name: path for name, path in new.items() if name != INDEX_FILE}) as make_visible:
            s3.write(prefix / INDEX_FILE, json.dumps({"is_whole": False, "rows": tables}).encode())
            make_visible()
        s3.delete(prefix / name for name in old - new.keys())
        s3.write(prefix / INDEX_FILE, new[INDEX_FILE].read_bytes())


def _check_is_ours(destination: Location, names: Iterable[str], index: bytes) -> None:
    # A Mac's Finder leaves the second in every folder that it shows.
    ours = {LOCK_FILE, ".DS_Store"}
    with suppress(ValueError, KeyError, TypeError):
        written = json.loads(index)
        if "is_whole" in written:
            ours |= {INDEX_FILE, SOURCES_FILE, *(f"{table}.parquet" for table in written["rows"])}
    if others := sorted(set(names) - ours):
        raise WarehouseError(
            f"{destination} holds {others[0]}, which is not part of an export. Give the export a place of its own."
        )
