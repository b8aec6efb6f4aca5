"""One load: find the files that are new, parse them on the workers, and commit them together."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from spanhouse import __version__
from spanhouse.db.connections import run
from spanhouse.errors import WarehouseError
from spanhouse.pipeline.load.checkouts import follow_checkout
from spanhouse.pipeline.load.history import IS_SUPERSEDED, History, has_superseded_loads
from spanhouse.pipeline.load.inputs import STANDARD_INPUT, InputFile, check_paths, find_inputs
from spanhouse.pipeline.load.masks import MaskRules
from spanhouse.pipeline.load.stored_credentials import apply_changed_rules, files_to_unmask
from spanhouse.pipeline.workers.opening import Resources, open_for_work
from spanhouse.pipeline.workers.pool import Workers
from spanhouse.pipeline.workers.processes import processes_on_demand
from spanhouse.progress import Progress
from spanhouse.settings import Settings
from spanhouse.store.files import drop_rows
from spanhouse.store.health import find_faults, mend_sources
from spanhouse.store.journal import COLUMNS, append_rows, rows_query, scan_ingested
from spanhouse.store.migrations import migrate
from spanhouse.store.writer import Writer

if TYPE_CHECKING:
    from spanhouse.pipeline.load.results import FileResult
    from spanhouse.store.raw import RawFile

# Small files share a task, and so a raw file.
TASK_BYTES = 32_000_000
TASK_FILES = 500
# Less than this is read about as soon as processes could start.
WORTH_PROCESSES_BYTES = 32_000_000
NOT_AN_EXPORT = "it is not an export or a label file"


@dataclass
class LoadSummary:
    files: int = 0
    # Of those, the files that had not changed, but whose reader had.
    reread_files: int = 0
    unchanged_files: int = 0
    skipped_files: int = 0
    new_spans: int = 0
    duplicate_spans: int = 0
    new_events: int = 0
    new_labels: int = 0
    erased_rows: int = 0
    # How many credentials were masked, by the key that each was under.
    masked: dict[str, int] = field(default_factory=dict)
    cut_off_files: list[str] = field(default_factory=list)
    # The file and the reason, for each that was skipped.
    skipped: list[dict[str, str]] = field(default_factory=list)
    # Those that an earlier load refused, and that have not changed.
    refused_files: list[str] = field(default_factory=list)
    rejects: list[dict[str, Any]] = field(default_factory=list)

    def note_skipped(self, file: str, reason: str | None) -> None:
        self.skipped_files += 1
        self.skipped.append({"file": file, "reason": reason or NOT_AN_EXPORT})

    def note_as_before(self, file: str, status: str, reason: str | None) -> None:
        """What is still amiss with a file that was not read again."""
        if status == "skipped":
            self.note_skipped(file, reason)
        elif status == "cut_off":
            self.cut_off_files.append(file)
        elif status == "refused":
            self.refused_files.append(file)


def ingest_paths(settings: Settings, paths: Sequence[str], resources: Resources, progress: Progress) -> LoadSummary:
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
    if migrate(writer):
        writer.commit()
    summary = LoadSummary()
    if (masked := apply_changed_rules(writer, workers, settings)) is not None:
        summary.masked = dict(masked.most_common())
        writer.commit()
    to_unmask = files_to_unmask(writer)
    if not (paths or to_unmask):
        return summary
    files = find_inputs(paths, writer.store.scratch)
    given = {file.name for file in files}
    files += [file for file in to_unmask if file.name not in given]
    has_followed = follow_checkout(writer, files)
    history = History(writer, settings.scores)
    if unread := _unread(files, history, summary):
        from spanhouse.pipeline.load.labels import add_labels

        results, raw, masked = _parse(writer, workers, settings, unread, tuple(sorted(given | history.files)), progress)
        summary.masked = dict((Counter(summary.masked) + masked).most_common())
        history.note_new_loads(results)
        _add_rows(writer, workers, results, raw, summary)
        summary.new_labels = add_labels(writer, results)
        _count_files(results, history, summary)
        _record(writer, results, history, summary)
        writer.manifest.last_load_id += len(results)
    if unread or has_followed:
        writer.commit()
    return summary


def _unread(files: list[InputFile], history: History, summary: LoadSummary) -> list[InputFile]:
    unread = []
    for file in files:
        earlier = history.standing_load(file)
        if earlier is None:
            unread.append(history.with_its_past(file))
        else:
            if earlier.status != "skipped":
                summary.unchanged_files += 1
            summary.note_as_before(file.name, earlier.status, earlier.reason)
            for member in history.members_left_out.get(file.name, ()):
                summary.note_as_before(*member)
    return unread


def _parse(
    writer: Writer,
    workers: Workers,
    settings: Settings,
    files: list[InputFile],
    given: tuple[str, ...],
    progress: Progress,
) -> tuple[list["FileResult"], dict[str, list["RawFile"]], Counter[str]]:
    # Imported here and in `_add_rows`, so that a night with nothing new does not wait for Arrow.
    from spanhouse.pipeline.load.parsing import ParseJob, parse_files
    from spanhouse.store.raw import SCHEMAS

    manifest, erasures = writer.manifest, writer.manifest.ingested["erasures"]
    groups = _grouped(files, manifest.last_load_id + 1, workers.count)
    rules = MaskRules.of(settings), settings.scores
    results: list[FileResult] = []
    raw: dict[str, list[RawFile]] = {table: [] for table in SCHEMAS}
    masked: Counter[str] = Counter()
    total, done = sum(file.bytes for file in files), 0
    progress("Reading", done, total)
    with processes_on_demand(workers.count) as processes:
        helpers = processes if workers.is_local and workers.count > 1 and total >= WORTH_PROCESSES_BYTES else None
        jobs = [ParseJob(writer.store, group, writer.clock, erasures, *rules, given, helpers) for group in groups]
        for parsed in workers.map(parse_files, jobs, len(jobs), ParseJob.reads_local_files):
            for result in parsed.files:
                _check_named(result)
                done += result.file.bytes
            results += parsed.files
            masked += parsed.masked
            for table, written in parsed.raw.items():
                raw[table] += written
            progress("Reading", done, total)
    return _in_order(results, manifest.last_load_id), raw, masked


def _in_order(files: list["FileResult"], last_load_id: int) -> list["FileResult"]:
    """The files and the members of archives, each with a load id of its own."""
    from spanhouse.pipeline.load.label_order import renumber_label_files

    results = [*files, *(member for file in files for member in file.members)]
    for load_id, result in enumerate(results, last_load_id + 1):
        result.load_id = load_id
    renumber_label_files(results)
    return sorted(results, key=lambda result: result.load_id)


def _add_rows(
    writer: Writer, workers: Workers, results: list["FileResult"], raw: dict[str, list["RawFile"]], summary: LoadSummary
) -> None:
    from spanhouse.pipeline.load.compaction import compact_raw
    from spanhouse.pipeline.load.duplicates import add_without_duplicates
    from spanhouse.pipeline.load.replacement import drop_old_readings, remodel_if_rows_only_went

    ingested = writer.manifest.ingested
    events_before = ingested["raw_events"].rows
    replaced_spans = drop_old_readings(writer, workers, raw)
    repeated_spans = add_without_duplicates(writer, workers, "raw_spans", raw["raw_spans"])
    add_without_duplicates(writer, workers, "raw_events", raw["raw_events"])
    remodel_if_rows_only_went(writer)
    spans = sum(result.spans for result in results)
    summary.duplicate_spans = min(spans, replaced_spans + repeated_spans)
    summary.new_spans = spans - summary.duplicate_spans
    summary.new_events = max(0, ingested["raw_events"].rows - events_before)
    compact_raw(writer, workers)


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
    if not result.file.is_named or result.was_read:
        return
    name = "Standard input" if result.file.name == STANDARD_INPUT else result.file.name
    if result.status != "skipped":
        raise WarehouseError(f"{name}: {result.rejects[-1].reason}")
    if result.reason:
        raise WarehouseError(f"{name} is not an export or a label file: {result.reason}.")
    raise WarehouseError(f"{name} is not an export or a label file. {formats_read()}")


def formats_read() -> str:
    from spanhouse.ingest import FORMATS

    return f"spanhouse reads: {'; '.join(format.description for format in FORMATS)}."


def _count_files(results: list["FileResult"], history: History, summary: LoadSummary) -> None:
    for result in results:
        summary.erased_rows += result.erased
        if result.status == "skipped":
            summary.note_skipped(result.file.name, result.reason)
        if result.status == "skipped" or result.members:
            continue
        summary.files += 1
        if history.is_read_again(result.file):
            summary.reread_files += 1
        if result.status == "cut_off":
            summary.cut_off_files.append(result.file.name)


def _record(writer: Writer, results: list["FileResult"], history: History, summary: LoadSummary) -> None:
    if has_superseded_loads(writer):
        _drop_mended_rejects(writer, results)
    listed = set(run(writer.connection, f"select position, digest from {scan_ingested(writer, 'rejects')}"))
    loads = []
    for result in results:
        fresh = [
            {"load_id": result.load_id, "file": result.file.name} | vars(reject)
            for reject in result.rejects
            if result.status == "unread" or (reject.position, reject.digest) not in listed
        ]
        summary.rejects += fresh
        if result.status == "refused" and not fresh:
            summary.refused_files.append(result.file.name)
        loads.append(
            {name: getattr(result, name) for name in ("load_id", "status", "format", "spans", "events", "seconds")}
            | result.file.identity
            | {"loaded_at": writer.clock, "labels": result.label_count, "rejects": len(fresh), "version": __version__}
            | {"readers": {name: history.versions[name] for name in sorted(result.readers)}}
            | {"reason": result.reason, "checksum": result.checksum, "content_digest": result.digest}
            | {"is_named": result.file.is_named, "changed_ns": result.file.changed_ns}
            | _place_to_resume(result)
        )
    append_rows(writer, "loads", loads)
    append_rows(writer, "rejects", summary.rejects)


def _place_to_resume(result: "FileResult") -> dict[str, int]:
    if (mark := result.bookmark) is None:
        return {}
    return {"resume_byte": mark.byte, "resume_line": mark.line, "checksum": mark.checksum}


def _drop_mended_rejects(writer: Writer, results: list["FileResult"]) -> None:
    """What an outdated reader set aside, and today's reader of the same file does not."""
    still_rejected = rows_query("rejects", [vars(reject) for result in results for reject in result.rejects])
    is_mended = f"{IS_SUPERSEDED} and digest not in (select digest from ({still_rejected}))"
    ingested = writer.manifest.ingested
    ingested["rejects"] = drop_rows(writer.connection, writer.store, "rejects", ingested["rejects"], is_mended)
