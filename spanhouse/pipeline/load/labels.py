"""Adds the label rows that are new. Later labels win, so an old row loaded again would undo a correction."""

from collections.abc import Sequence

import pyarrow as pa

from spanhouse.db.connections import run
from spanhouse.pipeline.load.parsing import FileResult
from spanhouse.store.journal import COLUMNS, append_query, append_rows, scan_ingested
from spanhouse.store.writer import Writer


def add_labels(writer: Writer, results: Sequence[FileResult]) -> int:
    label_files = [result for result in results if result.labels]
    if not label_files:
        return 0
    connection = writer.connection
    latest = f"select file, arg_max(digests, load_id) from {scan_ingested(writer, 'label_versions')} group by file"
    versions: dict[str, list[int]] = dict(run(connection, latest))
    fresh, seen = [], []
    for result in label_files:
        rows = pa.concat_tables(result.labels)
        connection.register("label_rows", rows)
        content = "concat(to_json(list_sort(map_entries(cells))), labelled_at)"
        digests = [digest for (digest,) in run(connection, f"select md5_number_lower({content}) from label_rows")]
        fresh.append(rows.filter(pa.array(_which_are_new(digests, result.file.name, versions))))
        versions[result.file.name] = digests
        seen.append({"load_id": result.load_id, "file": result.file.name, "digests": digests})
    append_rows(writer, "label_versions", seen)
    connection.register("label_rows", pa.concat_tables(fresh))
    added = append_query(writer, "raw_labels", f"select {', '.join(COLUMNS['raw_labels'])} from label_rows")
    connection.unregister("label_rows")
    return added


def _which_are_new(digests: list[int], file: str, versions: dict[str, list[int]]) -> list[bool]:
    """A file that begins with all of a known one is that one renamed or grown. Otherwise it may have been edited."""
    own = versions.get(file)
    known = [own] if own else versions.values()
    if repeated := max((len(rows) for rows in known if rows == digests[: len(rows)]), default=0):
        return [position >= repeated for position in range(len(digests))]
    unchanged = set(own or ())
    return [digest not in unchanged for digest in digests]
