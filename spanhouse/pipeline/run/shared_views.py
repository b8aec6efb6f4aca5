"""Views of the store's tables, for the several sessions of a build."""

from collections.abc import Iterable
from threading import RLock

from spanhouse.db.connections import Connection, run
from spanhouse.db.quoting import quote_name
from spanhouse.db.statements import as_subquery
from spanhouse.store.base import Store
from spanhouse.store.manifest import Table, Tables
from spanhouse.store.views import Views

# Each reader of a view plans it again. So a build works out the rows of one that has many readers, if they are few.
READERS_WORTH_HOLDING = 8
MAX_HELD_ROWS = 100_000
# Likewise, each reader of a stored table opens its files again, which for a small one costs more than its rows do.
MAX_HELD_BYTES = 50_000


class SharedViews(Views):
    """Each view is made by the first session that needs it."""

    def __init__(
        self, connection: Connection, store: Store, tables: Tables, first: "SharedViews | None" = None
    ) -> None:
        super().__init__(connection, store, tables)
        self.lock: RLock = first.lock if first else RLock()
        self.created: set[str] = first.created if first else set()

    def need(self, names: Iterable[str]) -> None:
        with self.lock:
            super().need(names)

    def create(self, name: str, table: Table) -> None:
        if table.files and sum(file.bytes for file in table.files) <= MAX_HELD_BYTES:
            run(self.connection, f"create table {quote_name(name)} as from {self.store.scan(table.files)}")
            self.created.add(name)
        else:
            super().create(name, table)

    def hold(self, name: str) -> None:
        """Put a view's rows in its place, in this database only."""
        table = self.tables[name]
        if self._most_rows(table) <= MAX_HELD_ROWS:
            named = quote_name(name)
            run(self.connection, f"drop view {named}; create table {named} as {as_subquery(table.sql)}")

    def _most_rows(self, table: Table) -> int:
        return (
            table.rows if table.files else max((self._most_rows(self.tables[read]) for read in table.reads), default=0)
        )
