"""Tells which files of a per_trace table may hold some traces, so that a night need not open the older ones.

A trace's rows are made again whenever a load adds to it. So they lie in a file whose `last_load_id` is at least the
trace's own last load.
"""

from spanhouse.db.connections import Connection, run
from spanhouse.store.base import Store
from spanhouse.store.manifest import DataFile, Table


def earliest_last_load(connection: Connection, store: Store, index: Table, watermark: int, traces: str) -> int:
    """Among a set of traces. It is 0 if a table with this watermark lags the index, which then tells nothing of it."""
    [(latest, earliest)] = run(
        connection,
        f"""
        select max(load_id), min(load_id) filter (trace_id in (select trace_id from {traces}))
        from (select trace_id, max(load_id) as load_id from {store.scan(index.files)} group by trace_id)
        """,
    )
    if latest is None or latest > watermark:
        return 0
    return watermark + 1 if earliest is None else int(earliest)


def files_since(table: Table, load_id: int) -> list[DataFile]:
    return [file for file in table.files if file.last_load_id is None or file.last_load_id >= load_id]
