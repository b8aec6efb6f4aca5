"""Writes a query's rows as files of a table, and rewrites those files."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from spanhouse.db.connections import Connection, columns_of, run
from spanhouse.db.quoting import quote, quote_name
from spanhouse.ingest import STORE_MARK
from spanhouse.store.base import Store
from spanhouse.store.manifest import INDEX, DataFile, Table, Tables
from spanhouse.store.recent_files import files_since

ROWS_PER_PIECE = 50_000
# A late span has the files that hold its trace written again, which in a bucket means fetched and sent. Its trace is
# most often recent. So there, a table that is made whole is also cut where these shares of it are left.
RECENT_SHARES = (0.16, 0.08, 0.04, 0.02)
ROWS_WORTH_CUTTING = 500


def write_query(connection: Connection, store: Store, table: str, sql: str) -> DataFile:
    path = store.new_file(table)
    return store.seal(path, copy_to_parquet(connection, sql, path))


def copy_to_parquet(connection: Connection, sql: str, path: Path, version: int = 2) -> int:
    """Gives the number of rows. Version 2 is smaller, and version 1 is what every tool reads."""
    # The default level of compression takes a quarter longer, for files that are 1% smaller.
    options = f"format parquet, parquet_version v{version}, compression zstd, compression_level 1"
    options += ", write_bloom_filter false"
    # So that a copy of it among exports is not loaded as spans or labels.
    options += f", kv_metadata {{{quote(STORE_MARK)}: ''}}"
    [(rows,)] = run(connection, f"copy ({sql}\n) to {quote(path)} ({options})")
    return int(rows)


def with_exact_integers(types: dict[str, str]) -> str:
    """These columns. Parquet has no 128-bit integers, and DuckDB would write a sum() of integers as a float."""
    casts = {quote_name(column): "::bigint" if kind == "HUGEINT" else "" for column, kind in types.items()}
    return ", ".join(f"{column}{cast} as {column}" for column, cast in casts.items())


def save(connection: Connection, store: Store, name: str, condition: str = "true") -> DataFile:
    """Store the rows of a temporary table."""
    columns = with_exact_integers(columns_of(connection, quote_name(name)))
    return write_query(connection, store, name, f"select {columns} from {quote_name(name)} where {condition}")


def save_in_pieces(connection: Connection, store: Store, name: str, is_whole: bool = False) -> list[DataFile]:
    """For a table whose rows will be replaced, since replacing one rewrites its file."""
    [(rows,)] = run(connection, f"select count(*) from {quote_name(name)}")
    starts = set(range(0, max(1, rows), ROWS_PER_PIECE))
    if store.is_remote and is_whole and rows >= ROWS_WORTH_CUTTING:
        starts |= {int(rows * (1 - share)) for share in RECENT_SHARES}
    pieces = pairwise([*sorted(starts), rows])
    return [save(connection, store, name, f"rowid >= {start} and rowid < {end}") for start, end in pieces]


def files_with(connection: Connection, store: Store, files: Sequence[DataFile], condition: str) -> list[DataFile]:
    if not files:
        return []
    sql = f"select distinct file_index from {store.scan(files)} where {condition} order by 1"
    return [files[index] for (index,) in run(connection, sql)]


def raw_files_with(connection: Connection, store: Store, tables: Tables, name: str, condition: str) -> list[DataFile]:
    """The files of a raw table with a `trace_id` that meets a condition. Only the index is read."""
    sql = f"select distinct file from {store.scan(tables[INDEX].files)} where {condition}"
    paths = {path for (path,) in run(connection, sql)}
    return [file for file in tables[name].files if file.path in paths]


def rewritten(
    connection: Connection, store: Store, name: str, files: Sequence[DataFile], condition: str = "true"
) -> DataFile:
    """One new file with those rows of some files that meet a condition."""
    file = write_query(connection, store, name, f"from {store.scan(files)} where {condition}")
    loads = [old.last_load_id for old in files if old.last_load_id is not None]
    return replace(file, last_load_id=max(loads)) if len(loads) == len(files) else file


def drop_rows(
    connection: Connection, store: Store, name: str, table: Table, condition: str, since_load: int = 0
) -> Table:
    """The table without the rows that meet a condition. Only the files that hold one are rewritten."""
    kept = {
        file: rewritten(connection, store, name, [file], f"({condition}) is not true")
        for file in files_with(connection, store, files_since(table, since_load), condition)
    }
    return table.with_files(kept.get(file, file) for file in table.files)
