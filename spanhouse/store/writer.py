"""The one writer: takes the lock, commits, and clears away what no commit names."""

import os
import shutil
import socket
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from spanhouse.db.connections import Connection, Limits, open_connection, run
from spanhouse.errors import WarehouseError
from spanhouse.settings import Settings
from spanhouse.store.files import DATA_FOLDER, share, sync
from spanhouse.store.manifest import MANIFEST_FILE, Manifest, read_manifest
from spanhouse.store.views import export_views

LOCK_FILE = "writer.lock"
HOLDER_FILE = "writer.txt"
SCRATCH_FOLDER = "scratch"


@dataclass
class Writer:
    """Change `manifest`, then `commit`."""

    store: Path
    manifest: Manifest
    connection: Connection
    limits: Limits
    grace_seconds: float
    clock: datetime

    @property
    def scratch(self) -> Path:
        return self.store / SCRATCH_FOLDER

    def commit(self, purge: bool = False) -> None:
        """With `purge`, superseded files get no grace period."""
        before, now = read_manifest(self.store), time.time()
        named = {file.path for file in self.manifest.files()}
        retired = before.retired | {file.path: now for file in before.files() if file.path not in named}
        self.manifest.retired = {p: at for p, at in retired.items() if not purge and now - at < self.grace_seconds}
        _replace_manifest(self.store, self.manifest)

    def export(self) -> None:
        export_views(self.store, self.scratch, self.manifest.visible())


@contextmanager
def open_writer(settings: Settings, limits: Limits, wait_seconds: float = 0) -> Iterator[Writer]:
    store = settings.store
    _claim(store)
    with _locked(store, wait_seconds):
        if not (store / MANIFEST_FILE).exists():
            _replace_manifest(store, Manifest())
        _sweep(store)
        (store / SCRATCH_FOLDER).mkdir()
        share(store, store / SCRATCH_FOLDER)
        try:
            with open_connection(replace(limits, spill_folder=store / SCRATCH_FOLDER)) as connection:
                # A store's files never change, and each is read by many models.
                run(connection, "set global parquet_metadata_cache = true")
                grace_seconds = settings.grace_hours * 3600
                yield Writer(store, read_manifest(store), connection, limits, grace_seconds, datetime.now(UTC))
        finally:
            _sweep(store)


def _claim(store: Path) -> None:
    """The sweep deletes what it does not know, so it must never be let loose on someone's own folder."""
    if (store / MANIFEST_FILE).exists():
        return
    store.mkdir(0o700, parents=True, exist_ok=True)
    found = {path.name for path in store.iterdir()} - {LOCK_FILE, HOLDER_FILE, f"{MANIFEST_FILE}.new", "lost+found"}
    if found and MANIFEST_FILE not in found:
        raise WarehouseError(
            f"{store} holds files but no {MANIFEST_FILE}. If it was a store, restore that file from a backup; "
            "if not, choose an empty folder with --store."
        )
    # A folder that was made for the store, and is closed to others already, was left open to its group on purpose.
    mode = store.stat().st_mode
    if mode & stat.S_IRWXO:
        store.chmod(stat.S_IMODE(mode) & ~stat.S_IRWXO if mode & stat.S_ISGID else 0o700)


@contextmanager
def _locked(store: Path, wait_seconds: float) -> Iterator[None]:
    lock, holder = FileLock(store / LOCK_FILE), store / HOLDER_FILE
    try:
        lock.acquire(timeout=wait_seconds)
    except Timeout:
        who = holder.read_text() if holder.exists() else "another process"
        raise WarehouseError(f"The store at {store} is locked by {who}. Try again, or pass --wait SECONDS.") from None
    try:
        holder.write_text(f"process {os.getpid()} on {socket.gethostname()} since {datetime.now(UTC):%F %T} UTC")
        share(store, holder)
        share(store, store / LOCK_FILE)
        yield
    finally:
        lock.release()


def _replace_manifest(store: Path, manifest: Manifest) -> None:
    draft = store / f"{MANIFEST_FILE}.new"
    draft.write_text(manifest.to_json())
    share(store, draft)
    sync(draft)
    if (store / DATA_FOLDER).exists():
        sync(store / DATA_FOLDER)
    draft.replace(store / MANIFEST_FILE)
    sync(store)


def _sweep(store: Path) -> None:
    manifest = read_manifest(store)
    keep = {file.path for file in manifest.files()} | manifest.retired.keys()
    for path in (store / DATA_FOLDER).glob("*/*.parquet"):
        if path.relative_to(store).as_posix() not in keep:
            path.unlink()
    shutil.rmtree(store / SCRATCH_FOLDER, ignore_errors=True)
    (store / f"{MANIFEST_FILE}.new").unlink(missing_ok=True)
