"""The task that reads input files and writes their rows as raw Parquet."""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

import pyarrow as pa

from spanhouse.db.connections import Limits
from spanhouse.ingest import UNRECOGNISED, Batch, NotAnExport, Reject, UnreadableFile, read_export
from spanhouse.pipeline.load.inputs import S3_SCHEME, STANDARD_INPUT, InputFile
from spanhouse.pipeline.load.privacy import redact, which_are_erased
from spanhouse.store.manifest import Table
from spanhouse.store.raw import LOAD_COLUMNS, RawFile, RawWriter


@dataclass(frozen=True)
class ParseJob:
    store: Path
    # By load id.
    files: dict[int, InputFile]
    loaded_at: datetime
    erasures: Table
    drop: tuple[str, ...]
    mask: tuple[str, ...]


@dataclass
class FileResult:
    load_id: int
    file: InputFile
    # loaded; cut_off, when its last record is unfinished; skipped, when it is no export; refused; or unread.
    status: str = "loaded"
    format: str | None = None
    readers: set[str] = field(default_factory=set)
    spans: int = 0
    events: int = 0
    erased: int = 0
    # Erased rows are only marked, in `is_erased`, since a renamed file is recognised by all of its rows.
    labels: list[pa.Table] = field(default_factory=list)
    rejects: list[Reject] = field(default_factory=list)
    seconds: float = 0

    @property
    def label_count(self) -> int:
        return sum(rows["is_erased"].to_pylist().count(False) for rows in self.labels)


@dataclass
class ParseResult:
    files: list[FileResult]
    raw: dict[str, list[RawFile]]


def parse_files(job: ParseJob, limits: Limits) -> ParseResult:
    spans, events = RawWriter(job.store, "raw_spans"), RawWriter(job.store, "raw_events")
    results = []
    for load_id, file in job.files.items():
        result, began = FileResult(load_id, file), time.perf_counter()
        for batch in _read(result, limits):
            redact(batch, job.drop, job.mask)
            _keep_out_erased(batch, result, job, limits)
            spans.write(_stamped(batch.spans, load_id, job.loaded_at))
            events.write(_stamped(batch.events, load_id, job.loaded_at))
            if batch.labels.num_rows:
                result.labels.append(_stamped(batch.labels, load_id, job.loaded_at))
            result.readers |= batch.readers
            result.format = batch.format
            result.spans += batch.spans.num_rows
            result.events += batch.events.num_rows
            result.rejects += batch.rejects
            if batch.is_cut_off:
                result.status = "cut_off"
        if result.status == "cut_off" and file.name == STANDARD_INPUT:
            _set_aside(result, "loaded", "The input ends in the middle of a record.", position="end")
        if result.status in ("skipped", "refused"):
            result.readers.add(UNRECOGNISED)
        result.seconds = time.perf_counter() - began
        results.append(result)
    return ParseResult(results, {"raw_spans": spans.close(), "raw_events": events.close()})


def _read(result: FileResult, limits: Limits) -> Iterator[Batch]:
    """One file's batches. What is wrong with the file as a whole goes in its result, so that the others load."""
    with ExitStack() as stack:
        try:
            path = _on_disk(result.file, limits, stack)
        except OSError as error:
            _set_aside(result, "unread", f"It could not be read, and will be tried again: {error.strerror or error}")
            return
        try:
            yield from read_export(lambda: pa.OSFile(os.fsencode(path)), limits.threads or 1)
        except NotAnExport:
            result.status = "skipped"
        except UnreadableFile as error:
            # The labels before an ambiguous date may have been misread too, so none is kept.
            result.labels.clear()
            _set_aside(result, "refused", str(error))


def _keep_out_erased(batch: Batch, result: FileResult, job: ParseJob, limits: Limits) -> None:
    spans = which_are_erased(batch.spans, "raw_spans", job.store, job.erasures, limits)
    events = which_are_erased(batch.events, "raw_events", job.store, job.erasures, limits)
    labels = which_are_erased(batch.labels, "raw_labels", job.store, job.erasures, limits)
    if spans.any() or events.any():
        batch.spans, batch.events = batch.spans.filter(~spans), batch.events.filter(~events)
    batch.labels = batch.labels.append_column("is_erased", pa.array(labels))
    result.erased += int(spans.sum() + events.sum() + labels.sum())


def _on_disk(file: InputFile, limits: Limits, stack: ExitStack) -> str:
    if file.location.startswith(S3_SCHEME):
        from spanhouse.pipeline.load.s3 import downloaded

        return stack.enter_context(downloaded(file.location, limits.spill_folder))
    with Path(file.location).open("rb"):
        return file.location


def _set_aside(result: FileResult, status: str, reason: str, position: str = "whole file") -> None:
    result.status = status
    result.rejects.append(Reject(position, reason, f"{result.file.bytes} bytes at {result.file.modified_ns}"))


def _stamped(rows: pa.Table, load_id: int, loaded_at: datetime) -> pa.Table:
    for column, value in zip(LOAD_COLUMNS, (load_id, loaded_at), strict=True):
        rows = rows.append_column(column, pa.repeat(pa.scalar(value, column.type), rows.num_rows))
    return rows
