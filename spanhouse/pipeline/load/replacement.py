"""Takes out the spans and events that an outdated reader gave, when today's reader gives them afresh.

All the rows of a superseded load go. But a row is stored under the first load that held it, which may be of the file
when it was shorter or had another name. So a row of any outdated load goes too, if a new row is a reading of it.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from spanhouse.db.connections import run
from spanhouse.db.quoting import quote
from spanhouse.pipeline.load.duplicates import KEYS, files_sharing_a_trace
from spanhouse.pipeline.load.history import IS_OUTDATED, IS_SUPERSEDED, has_outdated_loads, has_superseded_loads
from spanhouse.pipeline.load.rewriting import RewriteJob, rewrite_files
from spanhouse.pipeline.workers.pool import Workers
from spanhouse.store.files import files_with
from spanhouse.store.journal import scan_ingested
from spanhouse.store.manifest import INDEX
from spanhouse.store.raw import RawFile, replace_files
from spanhouse.store.writer import Writer


@dataclass(frozen=True)
class _Likeness:
    """When a new row, `fresh`, is a reading of the same record as a stored one, `stale`."""

    # The expressions in which they must be equal.
    key: str
    # A condition that must hold too, unless they come from the same file.
    across_files: str
    # What that condition reads of each row.
    columns: str


_EVALUATION = """json_extract_string(attributes, '$."gen_ai.evaluation.name"')"""
_LIKENESS = {
    # Another file may hold a better copy of the span, which cannot be read again: one that ends later or has more.
    "raw_spans": _Likeness(
        key=KEYS["raw_spans"],
        across_files="stale.size <= fresh.size",
        columns="(end_ns, cardinality(attributes)) as size",
    ),
    # Log records may share a span, a name and a time. One evaluation at one time is the same wherever it is found.
    "raw_events": _Likeness(
        key=f"{KEYS['raw_events']}, {_EVALUATION}",
        across_files="stale.is_dated_evaluation",
        columns=f"time_ns is not null and {_EVALUATION} is not null as is_dated_evaluation",
    ),
}


def drop_old_readings(writer: Writer, workers: Workers, new: Mapping[str, Sequence[RawFile]]) -> int:
    """Call it before the new files are added. Returns how many spans lost their old reading."""
    run(
        writer.connection,
        "create temporary table old_readings (path varchar, row bigint, trace_id varchar, span_id varchar)",
    )
    if not has_outdated_loads(writer):
        return 0
    _drop(writer, workers, "raw_spans", new["raw_spans"])
    [(spans,)] = run(writer.connection, "select count(distinct (trace_id, span_id)) from old_readings")
    _drop(writer, workers, "raw_events", new["raw_events"])
    return int(spans)


def remodel_if_rows_only_went(writer: Writer) -> None:
    """A build finds the traces to model again by their new rows. If one has only lost rows, it must model them all."""
    touched = f"select trace_id from {scan_ingested(writer, INDEX)} where load_id > {writer.manifest.last_load_id}"
    untouched = f"select 1 from old_readings anti join ({touched}) using (trace_id) where trace_id is not null limit 1"
    if has_outdated_loads(writer) and run(writer.connection, untouched):
        writer.manifest.remodel_every_trace()


def _drop(writer: Writer, workers: Workers, table: str, new: Sequence[RawFile]) -> None:
    stored = writer.manifest.ingested[table].files
    candidates = set(files_sharing_a_trace(writer, table, new)) if new else set()
    if has_superseded_loads(writer):
        candidates.update(file.path for file in files_with(writer.connection, writer.store, stored, IS_SUPERSEDED))
    if not candidates:
        return
    _find_old_readings(writer, table, sorted(candidates), new)
    found = {path for (path,) in run(writer.connection, "select distinct path from old_readings")}
    paths = sorted(found & candidates)
    kept = list(workers.map(rewrite_files, _jobs(writer, table, paths), len(paths)))
    replace_files(writer.manifest.ingested, table, paths, [file for files in kept for file in files])


def _find_old_readings(writer: Writer, table: str, paths: list[str], new: Sequence[RawFile]) -> None:
    likeness = _LIKENESS[table]
    files = writer.store.scan(paths, "file_row_number = true")
    path = f"[{', '.join(map(quote, paths))}][file_index::bigint + 1]"
    place = f"{path} as path, file_row_number as row, trace_id, span_id"
    run(writer.connection, f"insert into old_readings select {place} from {files} where {IS_SUPERSEDED}")
    if not new:
        return
    compared = f"load_id, json_array({likeness.key})::varchar as key, {likeness.columns}"
    run(
        writer.connection,
        f"""
        insert into old_readings
        with stale as (select {place}, {compared} from {files} where {IS_OUTDATED} and not {IS_SUPERSEDED}),
        fresh as (select {compared} from {writer.store.scan((data for data, _ in new))})
        select distinct stale.path, stale.row, stale.trace_id, stale.span_id
        from stale
        inner join fresh using (key)
        inner join outdated_loads as stale_load on stale.load_id = stale_load.load_id
        left join new_loads as fresh_load on fresh.load_id = fresh_load.load_id
        where stale_load.file = fresh_load.file
            or (stale_load.bytes = fresh_load.bytes and stale_load.modified_ns = fresh_load.modified_ns)
            or {likeness.across_files}
        """,
    )


def _jobs(writer: Writer, table: str, paths: list[str]) -> Iterator[RewriteJob]:
    for path in paths:
        [(rows,)] = run(writer.connection, f"select list(row) from old_readings where path = {quote(path)}")
        yield RewriteJob(writer.store, table, {path: rows})
