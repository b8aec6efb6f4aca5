"""The one writer: holds the lock and a manifest to change, and commits it."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from spanhouse.db.connections import Connection, Limits, find_files_from, run
from spanhouse.settings import Settings
from spanhouse.store.base import Store
from spanhouse.store.export import export_views
from spanhouse.store.folder import FolderStore
from spanhouse.store.manifest import Manifest
from spanhouse.store.opening import open_store


@dataclass
class Writer:
    """Change `manifest`, then `commit`."""

    store: Store
    manifest: Manifest
    connection: Connection
    limits: Limits
    grace_seconds: float
    clock: datetime

    def commit(self, purge: bool = False) -> None:
        """With `purge`, superseded files get no grace period."""
        before, now = self.store.read_manifest(), time.time()
        named = {file.path for file in self.manifest.files()}
        retired = before.retired | {file.path: now for file in before.files() if file.path not in named}
        self.manifest.retired = {p: at for p, at in retired.items() if not purge and now - at < self.grace_seconds}
        self.store.make_durable(named - {file.path for file in before.files()})
        self.store.commit(self.manifest)

    def commit_with_views(self, purge: bool = False) -> None:
        """A folder's `warehouse.duckdb` is written while the commit waits for the disk, and swapped in after it."""
        if not isinstance(self.store, FolderStore):
            self.commit(purge)
            return
        with self.store.replacing_views() as draft, ThreadPoolExecutor(1) as thread:
            views = thread.submit(export_views, self.store, self.manifest.visible(), self.manifest.catalog, draft)
            self.commit(purge)
            views.result()


@contextmanager
def open_writer(settings: Settings, limits: Limits, wait_seconds: float = 0) -> Iterator[Writer]:
    store = open_store(settings.store)
    with store.writing(wait_seconds), store.connect(replace(limits, spill_folder=store.scratch)) as connection:
        # A store's files never change, and each is read by many models.
        run(connection, "set global parquet_metadata_cache = true")
        find_files_from(connection, settings.root)
        yield Writer(store, store.read_manifest(), connection, limits, settings.grace_hours * 3600, datetime.now(UTC))
