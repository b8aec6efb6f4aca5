"""A trace-analytics SQL warehouse for LLM agents."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from os import PathLike

    from duckdb import DuckDBPyConnection

__version__ = "0.1.0"


def connect(store: str | PathLike[str] | None = None) -> DuckDBPyConnection:
    """A DuckDB connection with every published table in it, as they stand now.

    Without `store`, it opens the one that the `spanhouse` command would use from the current folder.
    """
    # Imported here so that `spanhouse --help` does not wait for DuckDB.
    from spanhouse.settings import load_settings
    from spanhouse.store.reading import open_published

    return open_published(load_settings(store).store)
