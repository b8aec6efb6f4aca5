"""Opens the tables that an answer reads. A project may have replaced any of them with one of other columns."""

from collections.abc import Mapping, Sequence
from typing import Any

from spanhouse.addresses import Location
from spanhouse.db.connections import Connection, columns_of, records, run
from spanhouse.db.quoting import quote, quote_name
from spanhouse.errors import WarehouseError
from spanhouse.slices.opening import require
from spanhouse.store.reading import open_views
from spanhouse.store.views import Views

# By the names of its columns.
Row = dict[str, Any]


def among(trace_ids: Sequence[str]) -> str:
    return f"trace_id in ({', '.join(map(quote, trace_ids))})"


def published_columns(connection: Connection, table: str) -> dict[str, str]:
    """Each column's type, by its name in lower case."""
    return {name.lower(): kind for name, kind in columns_of(connection, quote_name(table)).items()}


def rows_if_published(views: Views, table: str, columns: str, sql: str) -> list[Row]:
    """No rows where a partial build has left the table out, or the project's table of that name lacks a column."""
    if table not in views.tables:
        return []
    views.need([table])
    if not set(columns.split()) <= published_columns(views.connection, table).keys():
        return []
    return records(views.connection, sql)


def open_tables(store: Location, needed: Mapping[str, str], optional: Mapping[str, str] = {}) -> Connection:
    """Each mapping gives the columns that its tables must have, with spaces between them.

    A build of only some models, or one by an earlier release, may have left out the `optional` tables.
    """
    views = open_views(store)
    require(views, *needed)
    tables = {name: columns for name, columns in {**needed, **optional}.items() if name in views.tables}
    views.need(tables)
    for table, columns in tables.items():
        present = published_columns(views.connection, table)
        if missing := [column for column in columns.split() if column not in present]:
            raise WarehouseError(
                f"The published '{table}' lacks columns that this command reads: {', '.join(missing)}. "
                "Run `spanhouse build`. If the project has its own model of that name, first add them to it."
            )
    return views.connection


def has_table(connection: Connection, name: str) -> bool:
    return (name,) in run(connection, "show tables")
