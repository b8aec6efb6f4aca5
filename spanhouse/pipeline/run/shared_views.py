"""Views of the store's tables, for several sessions of one database."""

from collections.abc import Iterable
from pathlib import Path
from threading import RLock

from spanhouse.db.connections import Connection
from spanhouse.store.manifest import Tables
from spanhouse.store.views import Views


def shared_views(sessions: list[Connection], store: Path, tables: Tables) -> dict[Connection, Views]:
    """A view is made by the first session that needs it."""
    lock, created = RLock(), set[str]()

    class SharedViews(Views):
        def need(self, names: Iterable[str]) -> None:
            with lock:
                super().need(names)

    views: dict[Connection, Views] = {session: SharedViews(session, store, tables) for session in sessions}
    for each in views.values():
        each.created = created
    return views
