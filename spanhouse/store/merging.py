"""Merges a table's small files, once there are enough of them to slow a scan."""

from spanhouse.db.connections import Connection
from spanhouse.store.base import Store
from spanhouse.store.files import rewritten
from spanhouse.store.manifest import DataFile, Table

SMALL_FILE_BYTES = 4_000_000
MAX_SMALL_FILES = 24

# In a bucket, to merge a file is to fetch and send all of it, while to open one costs 16 kB. So only far smaller files
# are merged there, and a few at a time. The newest are left, since a late span will have its file written again.
REMOTE_SMALL_BYTES = 500_000
REMOTE_GROUP_BYTES = 1_000_000
REMOTE_GROUP_FILES = 8
REMOTE_NEWEST_FILES = 10


def groups_to_merge(store: Store, table: Table) -> list[list[DataFile]]:
    if store.is_remote:
        small = [file for file in table.files if file.bytes < REMOTE_SMALL_BYTES]
        *full, _ = _in_groups(small[:-REMOTE_NEWEST_FILES], REMOTE_GROUP_BYTES, REMOTE_GROUP_FILES)
        return full
    small = [file for file in table.files if file.bytes < SMALL_FILE_BYTES]
    if len(small) <= MAX_SMALL_FILES:
        return []
    return [group for group in _in_groups(small, SMALL_FILE_BYTES, len(small)) if len(group) > 1]


def _in_groups(files: list[DataFile], full_bytes: int, full_count: int) -> list[list[DataFile]]:
    """Each group is full, but for the last, which may be empty."""
    groups: list[list[DataFile]] = [[]]
    size = 0
    for file in files:
        groups[-1].append(file)
        size += file.bytes
        if size >= full_bytes or len(groups[-1]) == full_count:
            groups.append([])
            size = 0
    return groups


def compact(connection: Connection, store: Store, name: str, table: Table) -> Table:
    """A merged file takes the place of the first of its group, so the files stay in order of age."""
    for first, *others in groups_to_merge(store, table):
        merged = rewritten(connection, store, name, [first, *others])
        table = table.with_files(merged if file == first else file for file in table.files if file not in others)
    return table
