"""Adds the label rows that are new. Later labels win, so an old row loaded again would undo a correction.

For the same reason, a row that only today's reader can read joins the load that first held it, not this one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, compress
from typing import Any, NamedTuple

import pyarrow as pa

from spanhouse.db.connections import run
from spanhouse.ingest import LABELS
from spanhouse.pipeline.load.history import IS_OUTDATED, has_outdated_loads, has_superseded_loads
from spanhouse.pipeline.load.parsing import FileResult
from spanhouse.pipeline.load.relabelling import CONTENT, revise_stored_labels
from spanhouse.store.journal import COLUMNS, append_query, append_rows, scan_ingested
from spanhouse.store.raw import LOAD_COLUMNS
from spanhouse.store.writer import Writer

# Label rows with two more columns. `home` is the load under which to store the row, if any. `old_position` counts
# the rows before it that an outdated reader did not reject, which gives its place among that load's stored rows.
_PLACED = pa.schema(
    [*LABELS, ("is_erased", pa.bool_()), *LOAD_COLUMNS, ("home", pa.int64()), ("old_position", pa.int64())]
)


class _Row(NamedTuple):
    # Hashes of the row as it was read, and as it was written.
    content: int
    source: int
    # As `rejects` and `raw_labels` know it.
    digest: str
    is_erased: bool


@dataclass(frozen=True)
class _Version:
    """A label file as it was last loaded."""

    contents: list[int]
    sources: list[int]
    is_outdated: bool = False

    def comparable(self, contents_by_source: dict[int, int], erased: set[int]) -> list[int]:
        """Its rows as today's reader gives them, less those that were erased."""
        contents = self.contents
        if self.is_outdated and self.sources:
            contents = [contents_by_source.get(source, old) for source, old in zip(self.sources, contents, strict=True)]
        return [content for content in contents if content not in erased] if erased else contents


class _Past:
    """What earlier loads know of label rows."""

    def __init__(self, writer: Writer) -> None:
        def rows(columns: str, table: str, rest: str) -> list[Any]:
            return run(writer.connection, f"select {columns} from {scan_ingested(writer, table)} {rest}")

        latest = "qualify load_id = max(load_id) over (partition by file)"
        versions = rows(f"file, digests, sources, {IS_OUTDATED}", "label_versions", latest)
        self.versions = {file: _Version(*version) for file, *version in versions}
        # By a row's digest: the first outdated load that rejected it, and whether one holds it.
        self.rejected_by = dict(rows("digest, min(load_id)", "rejects", f"where {IS_OUTDATED} group by digest"))
        self.held = {digest for (digest,) in rows("digest", "raw_labels", f"where {IS_OUTDATED}")}
        # By the load that reads a file again: the load that was first given it.
        first_loads = "select new_load_id, min(load_id) from superseded_loads group by new_load_id"
        self.first_loads = dict(run(writer.connection, first_loads))

    def homes(self, result: FileResult, rows: list[_Row]) -> list[int | None]:
        """The load under which to store each row. None for a row that is stored already, or was erased."""
        homes: list[int | None] = [None if row.is_erased else self.rejected_by.get(row.digest) for row in rows]
        compared = [index for index, row in enumerate(rows) if not row.is_erased and homes[index] is None]
        erased = {row.content for row in rows if row.is_erased}
        today = {row.source: row.content for row in rows}
        versions = {file: version.comparable(today, erased) for file, version in self.versions.items()}
        are_new = _which_are_new([rows[index].content for index in compared], result.file.name, versions)
        first_load = self.first_loads.get(result.load_id)
        for index in compress(compared, are_new):
            if first_load is None:
                homes[index] = result.load_id
            elif rows[index].digest not in self.held:
                homes[index] = first_load
        return homes

    def note(self, result: FileResult, rows: list[_Row], homes: list[int | None]) -> None:
        """So that a copy of the file, later in the same load, adds nothing."""
        self.versions[result.file.name] = _Version([row.content for row in rows], [row.source for row in rows])
        for row, home in zip(rows, homes, strict=True):
            if home not in (None, result.load_id):
                self.rejected_by.pop(row.digest, None)
                self.held.add(row.digest)


def add_labels(writer: Writer, results: Sequence[FileResult]) -> int:
    """Returns how many rows were added."""
    label_files = [result for result in results if result.labels]
    if not label_files and not has_superseded_loads(writer):
        return 0
    past = _Past(writer)
    placed = pa.concat_tables([_PLACED.empty_table(), *(_place(writer, result, past) for result in label_files)])
    versions = [(result, past.versions[result.file.name]) for result in label_files]
    append_rows(
        writer,
        "label_versions",
        [
            {"load_id": result.load_id, "file": result.file.name, "digests": now.contents, "sources": now.sources}
            for result, now in versions
        ],
    )
    writer.connection.register("label_rows", placed)
    if has_outdated_loads(writer):
        revise_stored_labels(writer)
    columns = ", ".join(COLUMNS["raw_labels"])
    append_query(writer, "raw_labels", f"select {columns} from label_rows where home = load_id")
    writer.connection.unregister("label_rows")
    return int(placed.num_rows - placed["home"].null_count)


def _place(writer: Writer, result: FileResult, past: _Past) -> pa.Table:
    table = pa.concat_tables(result.labels)
    writer.connection.register("label_rows", table)
    hashes = f"select {CONTENT}, md5_number_lower(digest), digest, is_erased from label_rows"
    rows = [_Row(*row) for row in run(writer.connection, hashes)]
    homes = past.homes(result, rows)
    were_read = (int(row.digest not in past.rejected_by) for row in rows)
    old_positions = list(accumulate(were_read, initial=0))[:-1]
    past.note(result, rows, homes)
    return pa.table([*table.columns, homes, old_positions], schema=_PLACED)


def _which_are_new(digests: list[int], file: str, versions: dict[str, list[int]]) -> list[bool]:
    """A file that begins with all of a known one is that one renamed or grown. Otherwise it may have been edited."""
    own = versions.get(file)
    known = [own] if own else versions.values()
    if repeated := max((len(rows) for rows in known if rows == digests[: len(rows)]), default=0):
        return [position >= repeated for position in range(len(digests))]
    unchanged = set(own or ())
    return [digest not in unchanged for digest in digests]
