"""Writes a query's rows as files of a table, and rewrites or merges those files."""

from itertools import pairwise
from pathlib import Path

from spanhouse.db.connections import Connection, columns_of, run
from spanhouse.db.quoting import quote, quote_name
from spanhouse.ingest import STORE_MARK
from spanhouse.store.base import Store
from spanhouse.store.manifest import DataFile, Table

SMALL_FILE_BYTES = 4_000_000
MAX_SMALL_FILES = 24
ROWS_PER_PIECE = 50_000
# A late span has the files that hold its trace written again, which in a bucket means fetched and sent. Its trace is
# most often recent. So there, a table that is made whole is also cut where these shares of it are left.
RECENT_SHARES = (0.16, 0.08, 0.04, 0.02)
ROWS_WORTH_CUTTING = 5000
# In a bucket, a file stops being small once it is this share of its table, and of this size.
REMOTE_SMALL_SHARE, REMOTE_SMALL_BYTES = 1 / 16, 100_000


def write_query(connection: Connection, store: Store, table: str, sql: str) -> DataFile:
    path = store.new_file(table)
    return store.seal(path, copy_to_parquet(connection, sql, path))


def copy_to_parquet(connection: Connection, sql: str, path: Path, version: int = 2) -> int:
    """Gives the number of rows. Version 2 is smaller, and version 1 is what every tool reads."""
    options = f"format parquet, compression zstd, parquet_version v{version}, write_bloom_filter false"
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


def files_with(connection: Connection, store: Store, table: Table, condition: str) -> list[DataFile]:
    sql = f"select distinct file_index from {store.scan(table.files)} where {condition} order by 1"
    return [table.files[index] for (index,) in run(connection, sql)]


def drop_rows(connection: Connection, store: Store, name: str, table: Table, condition: str) -> Table:
    """The table without the rows that meet a condition. Only the files that hold one are rewritten."""
    rewritten = {
        file: write_query(connection, store, name, f"from {store.scan([file])} where ({condition}) is not true")
        for file in files_with(connection, store, table, condition)
    }
    return table.with_files(rewritten.get(file, file) for file in table.files)


def groups_to_merge(store: Store, table: Table) -> list[list[DataFile]]:
    """Runs of small files, once there are enough of them to slow a scan."""
    limit = SMALL_FILE_BYTES
    if store.is_remote:
        limit = min(limit, max(REMOTE_SMALL_BYTES, int(sum(file.bytes for file in table.files) * REMOTE_SMALL_SHARE)))
    small = [file for file in table.files if file.bytes < limit]
    if len(small) <= MAX_SMALL_FILES:
        return []
    groups: list[list[DataFile]] = [[]]
    size = 0
    for done, file in enumerate(small):
        if size >= limit:
            # In a bucket only the oldest are merged, so that no one night moves a whole table.
            if store.is_remote and len(small) - done < MAX_SMALL_FILES:
                break
            groups.append([])
            size = 0
        groups[-1].append(file)
        size += file.bytes
    return [group for group in groups if len(group) > 1]


def compact(connection: Connection, store: Store, name: str, table: Table) -> Table:
    for group in groups_to_merge(store, table):
        merged = write_query(connection, store, name, f"from {store.scan(group)}")
        table = table.with_files([*(file for file in table.files if file not in group), merged])
    return table
