"""Opens a store for reading. Readers take no lock, and see one publication for as long as they stay open."""

import tempfile
from dataclasses import replace
from pathlib import Path

from spanhouse.db.connections import Connection, Limits, open_connection
from spanhouse.errors import WarehouseError
from spanhouse.slicing import WHOLE, Slice
from spanhouse.store.lazy_marts import with_lazy_marts
from spanhouse.store.manifest import read_manifest
from spanhouse.store.sliced_views import SlicedViews
from spanhouse.store.views import VerifiedViews, Views


def open_views(store: Path, unpublished: bool = False, limits: Limits | None = None) -> Views:
    tables = read_manifest(store).visible(unpublished)
    connection = open_connection(replace(limits or Limits(), spill_folder=Path(tempfile.gettempdir())))
    return VerifiedViews(connection, store, tables)


def narrowed(views: Views, chosen: Slice, kind: type[SlicedViews] = SlicedViews) -> Views:
    """The same tables for the runs of a slice alone. `views` must be newly opened, and is not to be used again."""
    if not chosen:
        return views
    _require(views, "runs")
    return kind(views, chosen)


def open_published(store: Path, *required: str, chosen: Slice = WHOLE) -> Connection:
    """A connection with the tables that a command needs or, with none named, all of them."""
    views = open_views(store)
    _require(views, *required)
    views = narrowed(views, chosen)
    if isinstance(views, SlicedViews) and not required:
        return with_lazy_marts(views)
    views.need(required or views.tables)
    return views.connection


def _require(views: Views, *names: str) -> None:
    if unbuilt := [name for name in names if name not in views.tables]:
        raise WarehouseError(f"'{unbuilt[0]}' has not been published at {views.store}. Run `spanhouse build` first.")
