"""Opens a store for reading. Readers take no lock, and see one publication for as long as they stay open."""

import tempfile
from dataclasses import replace
from pathlib import Path

from spanhouse.db.connections import Connection, Limits, open_connection
from spanhouse.errors import WarehouseError
from spanhouse.store.manifest import read_manifest
from spanhouse.store.views import VerifiedViews, Views


def open_views(store: Path, unpublished: bool = False, limits: Limits | None = None) -> Views:
    tables = read_manifest(store).visible(unpublished)
    connection = open_connection(replace(limits or Limits(), spill_folder=Path(tempfile.gettempdir())))
    return VerifiedViews(connection, store, tables)


def open_published(store: Path, *required: str) -> Connection:
    """A connection with the tables that a command needs or, with none named, all of them."""
    views = open_views(store)
    if unbuilt := [name for name in required if name not in views.tables]:
        raise WarehouseError(f"'{unbuilt[0]}' has not been published at {store}. Run `spanhouse build` first.")
    views.need(required or views.tables)
    return views.connection
