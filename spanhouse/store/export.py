"""Writes `warehouse.duckdb`: the publication as views, for the DuckDB CLI and BI tools.

The public tables are in the schema `main`, with their descriptions as comments. The rest are in `internal`.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from spanhouse.db.connections import Connection, Limits, open_connection, run
from spanhouse.db.quoting import quote, quote_name
from spanhouse.db.statements import reading
from spanhouse.store.catalog import Catalog, column_description, public_among
from spanhouse.store.folder import FolderStore
from spanhouse.store.manifest import Table, Tables
from spanhouse.store.views import Views


def export_views(store: FolderStore, tables: Tables, catalog: Catalog, draft: Path) -> None:
    public = public_among(catalog, tables)
    # Each comment is a statement of its own. No rows are read, so threads and the optimizer would only add to its cost.
    with open_connection(Limits(threads=1), database=str(draft)) as connection:
        run(connection, "pragma disable_optimizer; set checkpoint_threshold = '0B'; begin; create schema internal")
        views = _ExportedViews(connection, store, tables, set(public))
        views.need(public)
        # Before the other views are made, since listing columns would bind them too.
        _run_script(connection, _comments(connection, catalog), store.scratch)
        views.need(tables)
        run(connection, "commit")


class _ExportedViews(Views):
    def __init__(self, connection: Connection, store: FolderStore, tables: Tables, public: set[str]) -> None:
        super().__init__(connection, store, tables)
        self.public = public

    def create(self, name: str, table: Table) -> None:
        if table.files:
            sql = f"from {self.store.scan(table.files)}"
        else:
            self.need(table.reads)
            sql = reading({read: self._place(read) for read in table.reads}, table.sql)
        # The DuckDB CLI completes the names of columns only for views that are bound.
        options = "" if name in self.public else "with (defer_binding)"
        run(self.connection, f"create view {self._place(name)} {options} as {sql}")
        self.created.add(name)

    def _place(self, name: str) -> str:
        return f"{'main' if name in self.public else 'internal'}.{quote_name(name)}"


def _comments(connection: Connection, catalog: Catalog) -> Iterator[str]:
    listed = """select table_name, list(column_name) from duckdb_columns()
        where database_name = current_database() and schema_name = 'main' group by table_name"""
    for name, columns in run(connection, listed):
        if name in catalog and catalog[name].description:
            yield f"comment on view {quote_name(name)} is {quote(catalog[name].description)}"
        for column in columns:
            if description := column_description(catalog, name, column):
                yield f"comment on column {quote_name(name)}.{quote_name(column)} is {quote(description)}"


def _run_script(connection: Connection, statements: Iterable[str], scratch: Path) -> None:
    """There are about a thousand, and DuckDB runs them a third faster from a file than when Python sends them."""
    with TemporaryDirectory(dir=scratch) as folder:
        Path(folder, "schema.sql").write_text(";".join(statements), encoding="utf-8")
        Path(folder, "load.sql").touch()
        run(connection, f"import database {quote(folder)}")
