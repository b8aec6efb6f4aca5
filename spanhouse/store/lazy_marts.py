"""A connection to a slice, for a reader whose queries we do not see. A mart is made when a query first scans it."""

from dataclasses import dataclass
from typing import Any

from spanhouse.db.connections import Connection
from spanhouse.store.sliced_views import SlicedViews


@dataclass
class LazyMart:
    """An Arrow stream, whose columns DuckDB can learn without asking for its rows."""

    views: SlicedViews
    name: str

    def __arrow_c_schema__(self) -> Any:
        return self.views.connection.sql(self._heading()).to_arrow_table().schema.__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any:
        connection = self.views.connection
        schema = connection.sql(self._heading()).to_arrow_table().schema
        rows = connection.sql(self.views.definition(self.name)).to_arrow_table()
        return rows.select(schema.names).cast(schema).__arrow_c_stream__(requested_schema)

    def _heading(self) -> str:
        return self.views.with_label(self.views.heading(self.name))


def with_lazy_marts(views: SlicedViews) -> Connection:
    # The marts are made on the first connection, while this one waits within its query.
    reader = views.connection.cursor()
    for name in views.tables:
        if views.is_remade(name):
            reader.register(name, LazyMart(views, name))
        else:
            views.need([name])
    return reader
