"""One load: find the files that are new, parse them on the workers, and commit them together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from spanhouse import __version__
from spanhouse.db.connections import run
from spanhouse.db.quoting import quote
from spanhouse.errors import WarehouseError
from spanhouse.pipeline.load.inputs import STANDARD_INPUT, InputFile, check_paths, find_inputs
from spanhouse.pipeline.workers.opening import Resources, open_for_work
from spanhouse.pipeline.workers.pool import Workers
from spanhouse.progress import Progress, ignore_progress
from spanhouse.settings import Settings
from spanhouse.store.health import find_faults, mend_sources
from spanhouse.store.journal import COLUMNS, append_rows, scan_ingested
from spanhouse.store.writer import Writer

if TYPE_CHECKING:
    from spanhouse.pipeline.load.parsing import FileResult

# Small files share a task, and so a raw file.
TASK_BYTES = 32_000_000
TASK_FILES = 500


@dataclass
class LoadSummary:
    files: int = 0
    unchanged_files: int = 0
    skipped_files: int = 0
    new_spans: int = 0
    duplicate_spans: int = 0
    new_events: int = 0
    new_labels: int = 0
    erased_rows: int = 0
    cut_off_files: list[str] = field(default_factory=list)
    rejects: list[dict[str, Any]] = field(default_factory=list)


def ingest_paths(
    settings: Settings, paths: Sequence[str], resources: Resources, progress: Progress = ignore_progress
) -> LoadSummary:
    check_paths(paths)
    with open_for_work(settings, resources) as (writer, workers):
        create_source_tables(writer)
        mend_sources(writer, find_faults(writer))
        return load(writer, workers, settings, paths, progress)


def create_source_tables(writer: Writer) -> None:
    """Give each table that has no file an empty one, which records its columns."""
    ingested = writer.manifest.ingested
    for table in ("raw_spans", "raw_events", *COLUMNS):
        if table in ingested and ingested[table].files:
            continue
        if table in COLUMNS:
            ingested.pop(table, None)
            append_rows(writer, table, [])
        else:
            from spanhouse.store.raw import RawWriter, replace_files

            replace_files(ingested, table, [], RawWriter(writer.store, table).close(even_if_empty=True))


def load(writer: Writer, workers: Workers, settings: Settings, paths: Sequence[str], progress: Progress) -> LoadSummary:
    found = find_inputs(paths, writer.scratch)
    statuses = _earlier_statuses(writer)
    summary, unread = LoadSummary(), []
    for file in found:
        status = None if file.name == STANDARD_INPUT else statuses.get((file.name, file.bytes, file.modified_ns))
        if status is None or (file.is_named and status in ("skipped", "refused")):
            unread.append(file)
        elif status == "skipped":
            summary.skipped_files += 1
        else:
            summary.unchanged_files += 1
            summary.cut_off_files += [file.name] * (status == "cut_off")
    if unread:
        _load_files(writer, workers, settings, unread, summary, progress)
        writer.commit()
    return summary


def _earlier_statuses(writer: Writer) -> dict[tuple[str, int, int], str]:
    # A file that one release could not read is offered to the next.
    settled = (
        f"status in ('loaded', 'cut_off') or (status in ('skipped', 'refused') and version = {quote(__version__)})"
    )
    sql = f"select file, bytes, modified_ns, status from {scan_ingested(writer, 'loads')} where {settled}"
    return {(file, size, modified_ns): status for file, size, modified_ns, status in run(writer.connection, sql)}


def _load_files(
    writer: Writer,
    workers: Workers,
    settings: Settings,
    files: list[InputFile],
    summary: LoadSummary,
    progress: Progress,
) -> None:
    # Imported here so that a night with nothing new does not wait for Arrow.
    from spanhouse.pipeline.load.compaction import compact_raw
    from spanhouse.pipeline.load.duplicates import add_without_duplicates
    from spanhouse.pipeline.load.labels import add_labels
    from spanhouse.pipeline.load.parsing import ParseJob, parse_files
    from spanhouse.store.raw import SCHEMAS, RawFile

    manifest, erasures = writer.manifest, writer.manifest.ingested["erasures"]
    groups = _grouped(files, manifest.last_load_id + 1, workers.count)
    jobs = [ParseJob(writer.store, group, writer.clock, erasures, settings.drop, settings.mask) for group in groups]
    results: list[FileResult] = []
    raw: dict[str, list[RawFile]] = {table: [] for table in SCHEMAS}
    total, done = sum(file.bytes for file in files), 0
    progress("Reading", done, total)
    for parsed in workers.map(parse_files, jobs, len(jobs)):
        for result in parsed.files:
            _check_named(result)
            done += result.file.bytes
        results += parsed.files
        for table, written in parsed.raw.items():
            raw[table] += written
        progress("Reading", done, total)

    summary.duplicate_spans = add_without_duplicates(writer, workers, "raw_spans", raw["raw_spans"])
    summary.new_spans = sum(result.spans for result in results) - summary.duplicate_spans
    events_before = manifest.ingested["raw_events"].rows
    add_without_duplicates(writer, workers, "raw_events", raw["raw_events"])
    summary.new_events = manifest.ingested["raw_events"].rows - events_before
    summary.new_labels = add_labels(writer, results)
    compact_raw(writer, workers)
    _record(writer, results, summary)
    manifest.last_load_id += len(files)


def _grouped(files: list[InputFile], first_load_id: int, workers: int) -> Iterator[dict[int, InputFile]]:
    limit = min(TASK_BYTES, max(TASK_BYTES // 16, sum(file.bytes for file in files) // workers))
    group: dict[int, InputFile] = {}
    size = 0
    for load_id, file in enumerate(files, first_load_id):
        if group and (size + file.bytes > limit or len(group) == TASK_FILES):
            yield group
            group, size = {}, 0
        group[load_id] = file
        size += file.bytes
    yield group


def _check_named(result: "FileResult") -> None:
    from spanhouse.ingest import FORMATS

    name = "Standard input" if result.file.name == STANDARD_INPUT else result.file.name
    if result.file.is_named and result.status == "skipped":
        known = "; ".join(format.description for format in FORMATS)
        raise WarehouseError(f"{name} is not an export or a label file. spanhouse reads: {known}.")
    if result.file.is_named and result.status in ("refused", "unread") and not result.spans + result.events:
        raise WarehouseError(f"{name}: {result.rejects[-1].reason}")


def _record(writer: Writer, results: list["FileResult"], summary: LoadSummary) -> None:
    listed = set(run(writer.connection, f"select position, digest from {scan_ingested(writer, 'rejects')}"))
    loads = []
    for result in results:
        file = result.file
        origin = {"load_id": result.load_id, "file": file.name}
        fresh = [
            origin | vars(reject)
            for reject in result.rejects
            if result.status == "unread" or (reject.position, reject.digest) not in listed
        ]
        summary.rejects += fresh
        summary.files += result.status != "skipped"
        summary.skipped_files += result.status == "skipped"
        summary.erased_rows += result.erased
        summary.cut_off_files += [file.name] * (result.status == "cut_off")
        loads.append(
            origin
            | {"loaded_at": writer.clock, "bytes": file.bytes, "modified_ns": file.modified_ns, "version": __version__}
            | {name: getattr(result, name) for name in ("status", "format", "spans", "events", "seconds")}
            | {"labels": sum(rows.num_rows for rows in result.labels), "rejects": len(fresh)}
        )
    append_rows(writer, "loads", loads)
    append_rows(writer, "rejects", summary.rejects)
