"""Opens the published tables for a reader, whole or for a slice."""

from spanhouse.addresses import Location
from spanhouse.db.connections import Connection
from spanhouse.errors import WarehouseError
from spanhouse.scopes import RUNS
from spanhouse.slices.choice import WHOLE, Slice
from spanhouse.slices.lazy_marts import with_lazy_marts
from spanhouse.slices.sliced_views import SlicedViews
from spanhouse.store.reading import open_views
from spanhouse.store.views import Views


def narrowed(views: Views, chosen: Slice, kind: type[SlicedViews] = SlicedViews) -> Views:
    """The same tables for the runs of a slice alone. `views` must be newly opened, and is not to be used again."""
    if not chosen:
        return views
    require(views, RUNS)
    return kind(views, chosen)


def open_published(store: Location, *required: str, chosen: Slice = WHOLE) -> Connection:
    """A connection with the tables that a command needs or, with none named, all of them."""
    views = open_views(store)
    require(views, *required)
    views = narrowed(views, chosen)
    if isinstance(views, SlicedViews) and not required:
        return with_lazy_marts(views)
    views.need(required or views.tables)
    return views.connection


def require(views: Views, *names: str) -> None:
    if unbuilt := [name for name in names if name not in views.tables]:
        raise WarehouseError(f"'{unbuilt[0]}' has not been published at {views.store}. Run `spanhouse build` first.")
