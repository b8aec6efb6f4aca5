"""Opens a store for reading. Readers take no lock, and see one publication for as long as they stay open."""

import tempfile
from dataclasses import replace
from pathlib import Path

from spanhouse.addresses import Location
from spanhouse.db.connections import Limits
from spanhouse.store.base import Store
from spanhouse.store.manifest import Tables
from spanhouse.store.opening import open_store
from spanhouse.store.views import VerifiedViews, Views


def open_views(location: Location, unpublished: bool = False, limits: Limits | None = None) -> Views:
    store = open_store(location)
    return views_of(store, store.read_manifest().visible(unpublished), limits)


def views_of(store: Store, tables: Tables, limits: Limits | None = None) -> Views:
    connection = store.connect(replace(limits or Limits(), spill_folder=Path(tempfile.gettempdir())))
    return VerifiedViews(connection, store, tables)
