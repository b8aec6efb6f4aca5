"""Presents a state of the manifest as DuckDB views."""

from collections.abc import Iterable

from spanhouse.db.connections import Connection, run
from spanhouse.db.quoting import quote_name
from spanhouse.db.statements import as_subquery
from spanhouse.errors import WarehouseError
from spanhouse.store.base import Store
from spanhouse.store.manifest import Table, Tables


class Views:
    """Makes each view when it is first needed."""

    view_options = ""

    def __init__(self, connection: Connection, store: Store, tables: Tables) -> None:
        self.connection, self.store, self.tables = connection, store, tables
        self.created: set[str] = set()

    def need(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self.created:
                self.create(name, self.tables[name])

    def create(self, name: str, table: Table) -> None:
        if table.files:
            # Binding a view opens its files, and a query will do that again anyway.
            definition = f"with (defer_binding) as from {self.store.scan(table.files)}"
        else:
            self.need(table.reads)
            definition = f"{self.view_options} as {as_subquery(table.sql)}"
        run(self.connection, f"create or replace view {quote_name(name)} {definition}")
        self.created.add(name)


class VerifiedViews(Views):
    """For readers, who have not looked over the store's files as a writer does."""

    def __init__(self, connection: Connection, store: Store, tables: Tables) -> None:
        super().__init__(connection, store, tables)
        if store.is_remote:
            # `connect()` makes every view, and binding them would fetch the end of every file.
            self.view_options = "with (defer_binding)"

    def create(self, name: str, table: Table) -> None:
        for file in table.files:
            if problem := self.store.fault(file):
                raise WarehouseError(f"{problem}, so '{name}' cannot be read. Run `spanhouse build` to mend the store.")
        super().create(name, table)
