"""Stores what the label files of a load say that is new."""

import hashlib
from collections.abc import Collection, Sequence
from functools import cache, partial
from pathlib import Path

import pyarrow as pa

from spanhouse.db.connections import run
from spanhouse.db.quoting import quote
from spanhouse.ingest import Reject
from spanhouse.pipeline.load.corrections import Label, LabelHistory, Load
from spanhouse.pipeline.load.history import IS_OUTDATED, has_outdated_loads
from spanhouse.pipeline.load.inputs import STANDARD_INPUT
from spanhouse.pipeline.load.label_checks import Scores, is_read, with_cells
from spanhouse.pipeline.load.label_echoes import ECHO_REASON, is_echo
from spanhouse.pipeline.load.relabelling import revise_stored_labels
from spanhouse.pipeline.load.results import FileResult
from spanhouse.store.journal import append_query, append_rows, scan_ingested
from spanhouse.store.writer import Writer

_RUN = "coalesce(cells['trace_id'], cells['task_id'])"


def add_labels(writer: Writer, results: Sequence[FileResult], scores: Scores) -> int:
    """Returns how many rows were added. What is ambiguous joins the rejects of its file."""
    added = revise_stored_labels(writer, results) if has_outdated_loads(writer) else 0
    if not (files := [result for result in results if result.label_count]):
        return added
    writer.connection.register("label_rows", pa.concat_tables(result.labels for result in files))
    store = _Store(writer, scores)
    writer.connection.register("label_rows", pa.concat_tables([store.new_rows(result) for result in files]))
    columns = "load_id, to_timestamp(0) + to_microseconds(loaded_by) as loaded_at, position, labelled_at, cells, digest"
    added += append_query(writer, "raw_labels", f"select {columns} from label_rows")
    writer.connection.unregister("label_rows")
    versions = [{"load_id": result.load_id, "file": result.file.name, "sources": _sources(result)} for result in files]
    append_rows(writer, "label_versions", versions)
    return added


class _Store:
    """The stored labels of the runs in `label_rows`, and those that this load has added so far."""

    def __init__(self, writer: Writer, scores: Scores) -> None:
        self.writer = writer
        self.history = LabelHistory(cache(partial(is_read, scores=scores)))
        loads, labels = scan_ingested(writer, "loads"), scan_ingested(writer, "raw_labels")
        self.last_positions = dict(run(writer.connection, f"select load_id, max(position) from {labels} group by 1"))
        # A file that today's reader reads again counts from when it was first given.
        first_loads = "select new_load_id, min(load_id) from superseded_loads group by 1"
        self.first_loads = dict(run(writer.connection, first_loads))
        self.loads: dict[int, Load] = {}
        self.latest = Load(0, "", 0, 0)
        self.names: dict[tuple[int | None, int], set[str]] = {}
        sql = f"""select load_id, file, modified_ns, epoch_us(loaded_at), checksum from {loads}
            where labels > 0 or load_id in (select load_id from superseded_loads union select load_id from {labels})"""
        for load_id, file, modified_ns, loaded_at, checksum in run(writer.connection, f"{sql} order by load_id"):
            self.loads[load_id] = self._next_load(load_id, file, modified_ns, loaded_at)
            self.names.setdefault((checksum, modified_ns), set()).add(file)
        self.known_files = {file for (file,) in run(writer.connection, f"select file from {loads} where labels > 0")}
        sql = f"""select load_id, position, epoch_us(labelled_at), cells from {labels}
            where {_RUN} in (select {_RUN} from label_rows)"""
        for load_id, position, labelled_at, cells in run(writer.connection, sql):
            # `repair` may have given up the record of a load.
            load = self.loads.get(load_id, Load(load_id, "", 0, 0))
            self.history.add(Label(load, position, labelled_at, cells), cells)

    def _next_load(self, load_id: int, file: str, modified_ns: int | None, loaded_at: int) -> Load:
        written_at = loaded_at if modified_ns is None else min(modified_ns // 1000, loaded_at)
        self.latest = Load(
            load_id, file, max(self.latest.written_by, written_at), max(self.latest.loaded_by, loaded_at)
        )
        return self.latest

    def new_rows(self, result: FileResult) -> pa.Table:
        own_files = self._own_files(result)
        labels = self._labels(result, self._last_sources(own_files))
        news = self.history.compare(labels, own_files)
        is_known = result.file.is_vouched_for or not self.known_files.isdisjoint(own_files)
        rows = result.labels
        if news.new and not is_known and is_echo(self.writer, result):
            result.skip(ECHO_REASON)
            news.new, news.ambiguous = {}, {}
        for label, place, digest in zip(labels, rows["place"].to_pylist(), rows["digest"].to_pylist(), strict=True):
            if label in news.ambiguous:
                result.rejects.append(_ambiguity(label, news.ambiguous[label], place, digest))
        kept = [label for label in labels if label in news.new]
        for label in kept:
            self.history.add(label, news.new[label])
        rows = rows.filter(pa.array([label in news.new for label in labels]))
        rows = with_cells(rows, [label.cells_for(news.new[label]) for label in kept]).drop_columns("position")
        for name, values in {
            "position": [label.position for label in kept],
            "load_id": [label.load.load_id for label in kept],
            "loaded_by": [label.load.loaded_by for label in kept],
        }.items():
            rows = rows.append_column(name, pa.array(values, pa.int64()))
        return rows

    def _labels(self, result: FileResult, seen: set[int]) -> list[Label]:
        now = int(self.writer.clock.timestamp() * 10**6)
        load = self._next_load(result.load_id, result.file.name, result.file.modified_ns, now)
        if result.load_id in self.first_loads:
            load = self.loads[self.first_loads[result.load_id]]
        offset, rows = self.last_positions.get(load.load_id, 0), result.labels
        columns = [
            column.to_pylist() for column in (rows["position"], rows["labelled_at"].cast("int64"), rows["cells"])
        ]
        return [
            Label(load, offset + position, labelled_at, dict(cells), was_seen=source in seen)
            for position, labelled_at, cells, source in zip(*columns, _sources(result), strict=True)
        ]

    def _last_sources(self, files: set[str]) -> set[int]:
        if self.known_files.isdisjoint(files):
            return set()
        sql = f"""select arg_max(sources, load_id) from {scan_ingested(self.writer, "label_versions")}
            where file in ({", ".join(map(quote, files))}) and not {IS_OUTDATED}"""
        return set(run(self.writer.connection, sql)[0][0] or ())

    def _own_files(self, result: FileResult) -> set[str]:
        """Its name, and any that it was moved from. A move keeps a file's content and time."""
        name, identity = result.file.name, (result.checksum, result.file.modified_ns)
        if name == STANDARD_INPUT:
            return set()
        groups = (names for key, names in self.names.items() if key[0] and (key == identity or name in names))
        return {name, *(other for names in groups for other in names if not Path(other).exists())}


def _sources(result: FileResult) -> list[int]:
    return [int(digest[:16], 16) for digest in result.labels["digest"].to_pylist()]


def _ambiguity(label: Label, columns: Collection[str], place: str, digest: str) -> Reject:
    remedy = "add a column labelled_at with today's date" if label.labelled_at is None else "give a later labelled_at"
    reason = (
        f"{' and '.join(sorted(columns))} would bring back a value that a later label replaced. "
        f"If that is meant, {remedy}. If not, correct or delete the row."
    )
    # Known by its file too, so that the same row in yet another file is reported again.
    return Reject(place, reason, hashlib.sha256(f"{digest} {label.load.file}".encode()).hexdigest()[:32])
