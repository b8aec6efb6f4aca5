"""DuckDB connections, and their limits."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from spanhouse.db.quoting import quote
from spanhouse.errors import WarehouseError

Connection = duckdb.DuckDBPyConnection

HARMFUL_OPTIMIZERS = (
    # It merges the projections below an aggregate, so a call is priced again for each figure that uses its cost.
    "partial_aggregate_pushdown",
    # It divides a sum for avg() where statistics show no NULL, so the last digit would follow how rows are stored.
    "aggregate_function_rewriter",
)


@dataclass(frozen=True)
class Limits:
    """What one connection may use. None leaves DuckDB's default, which follows a container's limits."""

    threads: int | None = None
    memory_bytes: int | None = None
    spill_folder: Path | None = None


def open_connection(limits: Limits | None = None, database: str = ":memory:") -> Connection:
    limits = limits or Limits()
    config: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
    config["disabled_optimizers"] = ",".join(HARMFUL_OPTIMIZERS)
    # DuckDB would compare every pair of rows wherever it guesses that there are few, and a few filters mislead it.
    config["asof_loop_join_threshold"] = 0
    if limits.threads:
        config["threads"] = limits.threads
    if limits.memory_bytes:
        config["memory_limit"] = f"{limits.memory_bytes}B"
    if limits.spill_folder:
        # Connections that shared a folder would overwrite each other's spill files.
        config["temp_directory"] = str(limits.spill_folder / f"spill-{os.urandom(8).hex()}")
    connection = duckdb.connect(database, config=config)
    run(
        connection,
        "set global timezone = 'UTC'; set enable_progress_bar = false; set python_enable_replacements = false",
    )
    return connection


def find_files_from(connection: Connection, folder: Path | None) -> None:
    """Have a relative path in SQL lead from the project's folder too, wherever the command was run."""
    if folder:
        run(connection, f"set global file_search_path = {quote(folder)}")


def resolve_limits(threads: int | None, memory_limit: str | None) -> Limits:
    """Limits with both figures filled in, from the user's options or from the machine."""
    # DuckDB opened this one when it was imported, and another would take as long as a small model.
    with duckdb.default_connection().cursor() as connection:
        memory = quote(memory_limit) if memory_limit else "current_setting('memory_limit')"
        try:
            [(cores, size)] = run(connection, f"select current_setting('threads'), parse_formatted_bytes({memory})")
        except duckdb.Error:
            raise WarehouseError(f"--memory-limit: '{memory_limit}' is not a size. Write it like 2GB.") from None
    return Limits(threads or cores, size)


def run(connection: Connection, sql: str) -> list[tuple[Any, ...]]:
    """Run to completion: DuckDB refuses further work on a connection with an unread result."""
    return connection.execute(sql).fetchall()


def records(connection: Connection, sql: str) -> list[dict[str, Any]]:
    names = [column[0] for column in connection.execute(sql).description]
    return [dict(zip(names, row, strict=True)) for row in connection.fetchall()]


def columns_of(connection: Connection, table: str) -> dict[str, str]:
    """Each column's type. `table` is whatever may follow FROM, with its names quoted."""
    rows = connection.sql(f"from {table}")
    return dict(zip(rows.columns, map(str, rows.types), strict=True))
